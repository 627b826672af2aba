target_sources(libprobe_bake PRIVATE geometry.cpp)
