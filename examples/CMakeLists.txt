add_subdirectory(level)
