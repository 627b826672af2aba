target_sources(libprobe_bake PRIVATE
  border.cpp
  extra_probes.cpp
  glare.cpp
  guard.cpp
  neighbourhood.cpp
  reach_fit.cpp
  relocation.cpp
  rule_search.cpp
  unlit_spaces.cpp
)
