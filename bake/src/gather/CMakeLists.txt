target_sources(libprobe_bake PRIVATE gather.cpp grouping.cpp probe_gather.cpp shrinkage.cpp training.cpp)
