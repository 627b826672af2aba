target_sources(libprobe_bake PRIVATE layer_packing.cpp light_probes.cpp probe_layers.cpp)
