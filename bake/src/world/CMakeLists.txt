target_sources(libprobe_bake PRIVATE world.cpp)
