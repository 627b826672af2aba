target_sources(libprobe_bake PRIVATE light_search.cpp standing.cpp survey.cpp)
