target_sources(libprobe_bake PRIVATE lit_zone.cpp occlusion.cpp probe_tracing.cpp)
