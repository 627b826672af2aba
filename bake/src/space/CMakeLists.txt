target_sources(libprobe_bake PRIVATE facets.cpp light_search.cpp standing.cpp survey.cpp)
