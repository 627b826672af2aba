find_package(OpenEXR REQUIRED)
find_package(PkgConfig REQUIRED)
# Debian has stb as a library. Others have only its headers.
pkg_check_modules(libprobe_stb QUIET stb)
set(libprobe_codec_modules libwebp libzstd)
if(libprobe_stb_LIBRARIES)
  list(PREPEND libprobe_codec_modules stb)
else()
  libprobe_use_headers(libprobe_bake stb_image.h libstb-dev stb)
  target_sources(libprobe_bake PRIVATE stb_image.c stb_image_write.c)
  set_source_files_properties(stb_image.c stb_image_write.c TARGET_DIRECTORY libprobe_bake
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
set(libprobe_codec_modules ${libprobe_codec_modules} CACHE INTERNAL "For libprobe-config.cmake")
pkg_check_modules(libprobe_codecs REQUIRED IMPORTED_TARGET GLOBAL ${libprobe_codec_modules})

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
