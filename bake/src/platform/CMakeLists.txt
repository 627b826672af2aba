target_sources(libprobe_bake PRIVATE file_posix.cpp memory_posix.cpp process_posix.cpp)
