target_sources(libprobe_bake PRIVATE path.cpp tracer.cpp)
