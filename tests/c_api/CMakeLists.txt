libprobe_test(c-api SOURCES c_api_test.cpp light_groups_test.cpp LIBRARIES libprobe::c libprobe_runtime_internals)
target_compile_definitions(test-c-api PRIVATE LIBPROBE_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/core/data")
