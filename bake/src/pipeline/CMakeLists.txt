target_sources(libprobe_bake PRIVATE pipeline.cpp)
