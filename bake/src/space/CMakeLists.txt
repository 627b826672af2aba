target_sources(libprobe_bake PRIVATE backdrop.cpp facets.cpp light_search.cpp standing.cpp survey.cpp)
