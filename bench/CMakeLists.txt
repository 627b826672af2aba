add_subdirectory(cubemap)
add_subdirectory(queries)
