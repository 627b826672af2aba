libprobe_test(trace
  SOURCES error_target_test.cpp geometry_test.cpp lights_test.cpp sampling_test.cpp transport_test.cpp
  LIBRARIES libprobe_bake_internals test_support)
