target_sources(libprobe_bake PRIVATE bulbs.cpp load_gltf.cpp sheets.cpp sky.cpp)
