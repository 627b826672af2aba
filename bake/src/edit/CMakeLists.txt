target_sources(libprobe_bake PRIVATE
  cache_parts.cpp
  change_survey.cpp
  level_edit.cpp
  level_sketch.cpp
  light_change.cpp
  rebake.cpp
  site_clusters.cpp
)
