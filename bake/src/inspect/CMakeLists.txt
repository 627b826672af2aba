target_sources(libprobe_bake PRIVATE level_inspector.cpp snapshots.cpp)
