target_sources(libprobe_bake PRIVATE kept_probes.cpp lit_zone.cpp occlusion.cpp probe_tracing.cpp)
