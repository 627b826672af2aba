libprobe_test(c-api SOURCES c_api_test.cpp LIBRARIES libprobe::c libprobe_runtime_internals)
