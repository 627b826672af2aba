target_sources(libprobe_runtime PRIVATE
  src/reflection_set.cpp
  src/reflection_weights.cpp
)
