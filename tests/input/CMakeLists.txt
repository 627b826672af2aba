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
  LIBRARIES
    draco::draco libprobe_bake_internals meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json
    PkgConfig::libprobe_codecs test_support)
