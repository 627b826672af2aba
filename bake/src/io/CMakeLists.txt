find_package(OpenEXR REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libprobe_codecs REQUIRED IMPORTED_TARGET GLOBAL stb libwebp libzstd)

target_link_libraries(libprobe_bake PRIVATE OpenEXR::OpenEXR PkgConfig::libprobe_codecs)
target_sources(libprobe_bake PRIVATE
  basis/astc.cpp
  basis/basis_lz.cpp
  basis/etc1s_codebooks.cpp
  basis/etc1s_slice.cpp
  basis/huffman.cpp
  basis/uastc.cpp
  basis/uastc_modes.cpp
  files.cpp
  hdr_images.cpp
  ies.cpp
  images.cpp
  json.cpp
  ktx2_image.cpp
  memory.cpp
  output_file.cpp
  pattern.cpp
  primaries.cpp
  radiance_image.cpp
  spelling.cpp
  warnings.cpp
  zstd.cpp
)
