find_package(PkgConfig REQUIRED)
find_package(TinyGLTF REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

libprobe_program(make-example-level
  SOURCES builder.cpp glb_writer.cpp house.cpp main.cpp textures.cpp
  LIBRARIES libprobe::bake libprobe_core_internals PkgConfig::stb TinyGLTF::TinyGLTF)

set(folder ${PROJECT_BINARY_DIR}/example)
configure_file(level.json ${folder}/level.json COPYONLY)
configure_file(day-and-night.json ${folder}/day-and-night.json COPYONLY)
add_custom_command(OUTPUT ${folder}/level.glb ${folder}/walk.txt
  COMMAND make-example-level ${folder}
  DEPENDS make-example-level
  COMMENT "Generating the example level")
add_custom_target(example-level ALL DEPENDS ${folder}/level.glb)
