target_sources(libprobe_bake PRIVATE guard.cpp)
