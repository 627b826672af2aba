find_package(Threads REQUIRED)
libprobe_test(runtime
  SOURCES allocation_test.cpp band2_test.cpp brick_sampler_test.cpp light_mix_test.cpp probe_set_test.cpp
    probe_stream_test.cpp sh_lighting_test.cpp sh_math_test.cpp
  LIBRARIES libprobe_runtime_internals Threads::Threads)

if(LIBPROBE_BAKE)
  find_package(nlohmann_json REQUIRED)
  target_sources(test-runtime PRIVATE points_file_test.cpp probe_query_test.cpp)
  target_link_libraries(test-runtime PRIVATE libprobe_points_file test_support nlohmann_json::nlohmann_json)
endif()
