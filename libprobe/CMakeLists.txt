libprobe_library(core)
target_sources(libprobe_core PRIVATE
  src/core/band2.cpp
  src/core/bc6h.cpp
  src/core/brick_chunks.cpp
  src/core/bricks.cpp
  src/core/checksum.cpp
  src/core/chunk_file.cpp
  src/core/cubemap.cpp
  src/core/cubemap_mix.cpp
  src/core/file_chunks.cpp
  src/core/file_format.cpp
  src/core/ggx.cpp
  src/core/group_chunks.cpp
  src/core/leak_builder.cpp
  src/core/leak_data.cpp
  src/core/light_groups.cpp
  src/core/lightmap_chunks.cpp
  src/core/mixing.cpp
  src/core/packed_probe.cpp
  src/core/packed_region.cpp
  src/core/reflection_probe.cpp
  src/core/sh.cpp
  src/core/sun_path.cpp
  src/core/volume.cpp
  src/core/volume_blend.cpp
  src/core/volume_border.cpp
  src/core/volume_chunks.cpp
  src/core/volume_layout.cpp
  src/core/volume_tree.cpp
)
libprobe_use_headers(libprobe_core xxhash.h libxxhash-dev)
target_compile_definitions(libprobe_core PUBLIC LIBPROBE_VERSION="${PROJECT_VERSION}")
