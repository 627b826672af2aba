find_package(Eigen3 REQUIRED NO_MODULE)
find_package(embree REQUIRED)  # No version: the package of Embree 3 and that of 4 each match only their own.
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
set(OpenMP_RUNTIME_MSVC experimental)  # Which has `omp simd`.
find_package(OpenMP REQUIRED COMPONENTS CXX)

libprobe_library(bake)
target_link_libraries(libprobe_bake
  PUBLIC libprobe::core
  PRIVATE libprobe::runtime Eigen3::Eigen embree fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)
target_sources(libprobe_bake PRIVATE source_hash.cpp)
set_source_files_properties(source_hash.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # It changes with every edit.

target_link_libraries(libprobe_bake_internals INTERFACE libprobe_core_internals Eigen3::Eigen fmt::fmt)

if(CMAKE_UNITY_BUILD)
  # In a unity build, GCC takes a source file for a header, and warns of private classes that use its local types.
  target_compile_options(libprobe_bake PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endif()

file(GLOB_RECURSE baker_sources CONFIGURE_DEPENDS src/*pp ../libprobe/src/*pp)
add_custom_command(OUTPUT source_hash.cpp DEPENDS ${baker_sources} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=source_hash.cpp "-DSOURCES=${baker_sources}" -P ${PROJECT_SOURCE_DIR}/cmake/SourceHash.cmake)

file(STRINGS src/layers.txt folders REGEX "^[a-z]")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/layers.txt)
foreach(folder IN LISTS folders)
  add_subdirectory(src/${folder})
endforeach()
libprobe_unity_breaks(libprobe_bake geometry edit inspect)
add_subdirectory(c_api)
add_subdirectory(programs)
