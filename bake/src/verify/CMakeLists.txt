target_sources(libprobe_bake PRIVATE verify.cpp)
