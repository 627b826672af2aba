add_executable(example-c light_at.c)
target_link_libraries(example-c PRIVATE libprobe::c)
set_target_properties(example-c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
