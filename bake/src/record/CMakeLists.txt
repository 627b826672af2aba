target_sources(libprobe_bake PRIVATE baked_file.cpp light_record.cpp record.cpp)
