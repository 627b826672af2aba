target_sources(libprobe_core PRIVATE
  src/core/cubemap.cpp
  src/core/ggx.cpp
  src/core/reflection_probe.cpp
)
