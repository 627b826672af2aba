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
  src/schedule/thread_scheduler.cpp
)

add_subdirectory(src/encode)
add_subdirectory(src/export)
add_subdirectory(src/gltf)
add_subdirectory(src/guard)
add_subdirectory(src/material)
add_subdirectory(src/reflections)
add_subdirectory(src/settings)
add_subdirectory(src/trace)
add_subdirectory(programs)
