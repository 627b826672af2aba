# A project of its own, for clang: it compiles only the readers. ./fuzz builds and runs it.
cmake_minimum_required(VERSION 3.22)
project(libprobe_fuzz LANGUAGES C CXX)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_compile_options(-gline-tables-only -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow
  -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=fuzzer,address,undefined)

set(LIBPROBE_BAKE OFF)
add_subdirectory(../.. libprobe EXCLUDE_FROM_ALL)

add_executable(fuzz-probe-file probe_file_fuzzer.cpp)
target_link_libraries(fuzz-probe-file PRIVATE libprobe_runtime_internals)

# Stands in for the baker, to which these folders add their sources.
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
set(baker ${PROJECT_SOURCE_DIR}/../../bake)
add_library(libprobe_bake STATIC ${baker}/src/scene/instances.cpp ${baker}/src/scene/light.cpp
  ${baker}/src/scene/texture.cpp)
target_include_directories(libprobe_bake PUBLIC ${baker}/include ${baker}/src)
target_link_libraries(libprobe_bake PUBLIC libprobe_core_internals PRIVATE Eigen3::Eigen fmt::fmt nlohmann_json::nlohmann_json)
# The reader, and the layers above it. Of the scene's it needs only those three sources, and of the schedule's a header.
file(STRINGS ${baker}/src/layers.txt layers REGEX "^[a-z]")
list(FIND layers gltf reader)
list(SUBLIST layers 0 ${reader} above)
list(REMOVE_ITEM above scene schedule)
foreach(part gltf ${above})
  add_subdirectory(${baker}/src/${part} ${part})
endforeach()

# Still sanitized, but its JSON parser would draw the search away from our own code.
set_source_files_properties(${baker}/src/gltf/tinygltf.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)

add_executable(fuzz-gltf gltf_fuzzer.cpp)
target_link_libraries(fuzz-gltf PRIVATE libprobe_bake)
add_executable(fuzz-ies ies_fuzzer.cpp)
target_link_libraries(fuzz-ies PRIVATE libprobe_bake)
# So that clang-tidy finds their sources.
set_target_properties(fuzz-probe-file fuzz-gltf fuzz-ies PROPERTIES UNITY_BUILD OFF)
