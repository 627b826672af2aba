target_sources(libprobe_bake PRIVATE passes.cpp pipeline.cpp size_budget.cpp)
