find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)

libprobe_test(input
  SOURCES
    compression_test.cpp
    geometry_test.cpp
    gltf_builder.cpp
    materials_test.cpp
    nodes_test.cpp
    refusals_test.cpp
    schema_test.cpp
    settings_test.cpp
  LIBRARIES libprobe_bake_internals meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json test_support)
# Draco and libwebp are linked through the baker, which puts them in the order that it needs.
target_include_directories(test-input SYSTEM PRIVATE
  $<TARGET_PROPERTY:draco::draco,INTERFACE_INCLUDE_DIRECTORIES> ${libprobe_codecs_INCLUDE_DIRS})
