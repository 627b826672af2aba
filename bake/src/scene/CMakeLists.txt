target_sources(libprobe_bake PRIVATE emissive_parts.cpp instances.cpp texture.cpp validate.cpp)
