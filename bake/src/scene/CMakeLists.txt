target_sources(libprobe_bake PRIVATE emissive_parts.cpp instances.cpp light.cpp texture.cpp validate.cpp)
