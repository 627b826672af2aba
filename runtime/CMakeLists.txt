libprobe_library(runtime)
target_link_libraries(libprobe_runtime PUBLIC libprobe::core)
libprobe_use_headers(libprobe_runtime xsimd/xsimd.hpp libxsimd-dev)
target_sources(libprobe_runtime PRIVATE
  src/corner_reaches.cpp
  src/probe_set.cpp
  src/sh_lighting.cpp
  src/volume_sampler.cpp
)
include(reflections.cmake OPTIONAL)
include(gpu.cmake OPTIONAL)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/c_api/CMakeLists.txt)
  add_subdirectory(c_api)
endif()
if(LIBPROBE_BAKE)
  add_subdirectory(programs)
endif()
