target_sources(libprobe_bake PRIVATE cell_map.cpp)
