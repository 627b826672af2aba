find_package(Eigen3 REQUIRED NO_MODULE)
find_package(embree REQUIRED)  # No version: the package of Embree 3 and that of 4 each match only their own.
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

libprobe_library(bake)
target_link_libraries(libprobe_bake
  PUBLIC libprobe::core
  PRIVATE Eigen3::Eigen embree fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)
target_link_libraries(libprobe_bake_internals INTERFACE Eigen3::Eigen fmt::fmt)
target_sources(libprobe_bake PRIVATE
  src/lighting.cpp
  src/live/jobs.cpp
  src/live/live_baker.cpp
  src/live/live_scene.cpp
  src/live/live_volume.cpp
  src/output_file.cpp
  src/pipeline.cpp
  src/plan.cpp
  src/validate_scene.cpp
  src/schedule/checkpoint.cpp
  src/schedule/fingerprint.cpp
  src/schedule/records.cpp
  src/schedule/supervisor.cpp
  src/schedule/thread_scheduler.cpp
  source_hash.cpp
)

if(CMAKE_UNITY_BUILD)
  # In a unity build, GCC takes a source file for a header, and warns of private classes that use its local types.
  target_compile_options(libprobe_bake PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endif()

file(GLOB_RECURSE baker_sources CONFIGURE_DEPENDS src/*pp ../libprobe/src/*pp)
add_custom_command(OUTPUT source_hash.cpp DEPENDS ${baker_sources} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=source_hash.cpp "-DSOURCES=${baker_sources}" -P ${PROJECT_SOURCE_DIR}/cmake/SourceHash.cmake)

add_subdirectory(src/encode)
add_subdirectory(src/export)
add_subdirectory(src/gltf)
add_subdirectory(src/guard)
add_subdirectory(src/io)
add_subdirectory(src/material)
add_subdirectory(src/reflections)
add_subdirectory(src/settings)
add_subdirectory(src/trace)
add_subdirectory(src/verify)
add_subdirectory(programs)
