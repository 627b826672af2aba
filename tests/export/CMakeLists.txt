find_package(nlohmann_json REQUIRED)

# The three.js export is tested in a browser, by examples/three.
libprobe_test(export
  SOURCES export_test.cpp
  LIBRARIES libprobe_bake_internals libprobe::runtime nlohmann_json::nlohmann_json test_support)
add_dependencies(test-export probe-export)
