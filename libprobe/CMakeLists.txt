libprobe_library(core)
target_sources(libprobe_core PRIVATE
  src/core/sh.cpp
)
target_compile_definitions(libprobe_core PUBLIC LIBPROBE_VERSION="${PROJECT_VERSION}")
include(src/core/reflections.cmake OPTIONAL)
