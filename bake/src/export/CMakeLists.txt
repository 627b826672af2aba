find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libprobe_zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)

# The loader for three.js is compiled in, so that an export always comes with the one that reads it.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS libprobe-three.js)
file(READ libprobe-three.js three_loader)
file(CONFIGURE OUTPUT three_loader.inc CONTENT "R\"js(@three_loader@)js\"\n" @ONLY)

add_library(libprobe_export STATIC
  baked_scene.cpp bevy.cpp engine_gltf.cpp export.cpp files.cpp folder.cpp glb_builder.cpp gltf_copier.cpp godot.cpp
  godot_light_data.cpp godot_text.cpp ktx2.cpp lit_gltf.cpp page_texels.cpp probe_cells.cpp three.cpp)
libprobe_configure(libprobe_export)
target_include_directories(libprobe_export PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(libprobe_export PUBLIC libprobe_bake_internals PRIVATE nlohmann_json::nlohmann_json PkgConfig::libprobe_zstd)
libprobe_use_tinygltf(libprobe_export)

libprobe_program(probe-export SOURCES probe_export.cpp LIBRARIES libprobe_export libprobe_mix_request CLI11::CLI11 nlohmann_json::nlohmann_json)
