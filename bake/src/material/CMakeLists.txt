target_sources(libprobe_bake PRIVATE surface.cpp)
