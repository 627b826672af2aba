find_package(nlohmann_json REQUIRED)

libprobe_test(bake
  SOURCES bake_test.cpp checkpoint_test.cpp
  LIBRARIES libprobe::runtime test_support)

libprobe_test(live SOURCES live_test.cpp LIBRARIES libprobe::runtime test_support)

libprobe_test(programs SOURCES probe_bake_test.cpp LIBRARIES nlohmann_json::nlohmann_json test_support)
add_dependencies(test-programs probe-bake)

if(LIBPROBE_MPI)
  libprobe_test(farm SOURCES farm_test.cpp LIBRARIES test_support)
  add_dependencies(test-farm probe-bake probe-bake-mpi)
endif()

if(LIBPROBE_EXAMPLES)
  add_test(NAME example-bake-in-memory COMMAND example-bake-in-memory)
  add_test(NAME example-door COMMAND example-door)
  set_tests_properties(example-bake-in-memory PROPERTIES PASS_REGULAR_EXPRESSION "green wall: [1-9]")
  set_tests_properties(example-door PROPERTIES PASS_REGULAR_EXPRESSION "[1-9][0-9.]+ lux on the character, 0 probes stale")
endif()
