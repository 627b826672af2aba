target_sources(libprobe_bake PRIVATE geometry.cpp solid_triangles.cpp)
