target_sources(libprobe_bake PRIVATE encodings.cpp level_inspector.cpp)
