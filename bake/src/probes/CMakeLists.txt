target_sources(libprobe_bake PRIVATE kept_grid.cpp layer_packing.cpp light_probes.cpp probe_layers.cpp)
