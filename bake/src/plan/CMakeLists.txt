target_sources(libprobe_bake PRIVATE plan.cpp)
