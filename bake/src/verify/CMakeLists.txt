target_sources(libprobe_bake PRIVATE lightmap_reader.cpp seen_points.cpp verify.cpp verify_lightmaps.cpp)
