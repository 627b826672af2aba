target_sources(libprobe_bake PRIVATE
  extra_probes.cpp
  guard.cpp
  light_search.cpp
  neighbourhood.cpp
  reach_fit.cpp
  relocation.cpp
  rule_search.cpp
  survey.cpp
  unlit_spaces.cpp
)
