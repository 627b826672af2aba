libprobe_program(make-example-level
  SOURCES builder.cpp glb_writer.cpp house.cpp main.cpp textures.cpp
  LIBRARIES libprobe::bake libprobe_core_internals)
# Both are compiled into the baker or linked by it.
libprobe_use_tinygltf(make-example-level)
libprobe_use_headers(make-example-level stb_image_write.h libstb-dev stb)

set(folder ${PROJECT_BINARY_DIR}/example)
configure_file(level.json ${folder}/level.json COPYONLY)
configure_file(day-and-night.json ${folder}/day-and-night.json COPYONLY)
add_custom_command(OUTPUT ${folder}/level.glb ${folder}/walk.txt
  COMMAND make-example-level ${folder}
  DEPENDS make-example-level
  COMMENT "Generating the example level")
add_custom_target(example-level ALL DEPENDS ${folder}/level.glb)
