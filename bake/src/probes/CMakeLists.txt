target_sources(libprobe_bake PRIVATE light_probes.cpp)
