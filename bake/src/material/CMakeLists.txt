target_sources(libprobe_bake PRIVATE bsdf.cpp surface.cpp)
