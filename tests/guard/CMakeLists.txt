libprobe_test(guard
  SOURCES encode_test.cpp leaks_test.cpp placement_test.cpp verify_test.cpp
  LIBRARIES libprobe_bake_internals test_support)
