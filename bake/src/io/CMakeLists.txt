find_package(OpenEXR REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libprobe_codecs REQUIRED IMPORTED_TARGET GLOBAL stb libwebp)

target_link_libraries(libprobe_bake PRIVATE OpenEXR::OpenEXR PkgConfig::libprobe_codecs)
target_sources(libprobe_bake PRIVATE
  files.cpp
  hdr_images.cpp
  images.cpp
  json.cpp
  memory.cpp
  output_file.cpp
  pattern.cpp
  primaries.cpp
  radiance_image.cpp
  spelling.cpp
  warnings.cpp
)
