libprobe_test(reflections
  SOURCES bsdf_test.cpp capture_test.cpp cubemap_test.cpp placement_test.cpp prefilter_test.cpp runtime_test.cpp
  LIBRARIES libprobe_bake_internals libprobe::runtime test_support)
