target_sources(libprobe_bake PRIVATE embree_shape.cpp geometry.cpp solid_triangles.cpp)
