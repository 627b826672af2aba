add_library(test_support STATIC programs.cpp scenes.cpp)
libprobe_configure(test_support)
target_link_libraries(test_support PUBLIC libprobe::bake)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
