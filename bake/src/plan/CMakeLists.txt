target_sources(libprobe_bake PRIVATE brick_plan.cpp plan.cpp)
