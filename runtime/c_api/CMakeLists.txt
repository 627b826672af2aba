# libprobe::c, the shared library libprobe.so. It holds the whole runtime.
libprobe_c_library(c probe SOURCES light_groups.cpp lightmaps.cpp probe.cpp stream.cpp)
target_link_libraries(libprobe_c PRIVATE libprobe::runtime)
target_compile_definitions(libprobe_c PRIVATE LIBPROBE_BUILDING_C_API)
