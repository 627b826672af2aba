set(utf8_arguments $<TARGET_NAME_IF_EXISTS:libprobe_windows_program>)
add_executable(example-c light_at.c)
target_link_libraries(example-c PRIVATE libprobe::c ${utf8_arguments})
add_executable(example-c-bake bake_level.c)
target_link_libraries(example-c-bake PRIVATE libprobe::bake_c ${utf8_arguments})
set_target_properties(example-c example-c-bake PROPERTIES
  C_STANDARD 99 C_EXTENSIONS OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
