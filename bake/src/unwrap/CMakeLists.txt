target_sources(libprobe_bake PRIVATE chart.cpp chart_grid.cpp clusters.cpp flatten.cpp packing.cpp topology.cpp unwrap.cpp)
