target_sources(libprobe_bake PRIVATE probe_tracing.cpp)
