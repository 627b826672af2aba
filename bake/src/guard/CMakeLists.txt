target_sources(libprobe_bake PRIVATE
  extra_probes.cpp
  guard.cpp
  neighbourhood.cpp
  reach_fit.cpp
  relocation.cpp
  rule_search.cpp
  unlit_spaces.cpp
)
