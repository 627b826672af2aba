target_sources(libprobe_bake PRIVATE texture.cpp validate.cpp)
