add_subdirectory(baker)
add_subdirectory(cubemap)
add_subdirectory(queries)
