target_sources(libprobe_bake PRIVATE bc6h_fit.cpp brightness_levels.cpp encode.cpp fill.cpp pattern_books.cpp pattern_fit.cpp probe_packer.cpp repack.cpp)
