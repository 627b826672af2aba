target_sources(libprobe_bake PRIVATE bsdf.cpp gltf_fit.cpp measured.cpp merl_table.cpp)
