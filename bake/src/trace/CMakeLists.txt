target_sources(libprobe_bake PRIVATE path.cpp probe_estimator.cpp tracer.cpp)
