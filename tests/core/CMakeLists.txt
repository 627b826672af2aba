libprobe_test(core
  SOURCES band2_test.cpp bricks_test.cpp file_format_test.cpp group_chunks_test.cpp lightmap_chunks_test.cpp
    volume_test.cpp
  LIBRARIES libprobe_core_internals)
target_compile_definitions(test-core PRIVATE LIBPROBE_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
