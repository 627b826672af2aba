# <build>/libprobe-blender.zip: the add-on, with the programs that it runs.
set(folder ${CMAKE_CURRENT_BINARY_DIR}/libprobe_blender)
file(GLOB modules CONFIGURE_DEPENDS libprobe_blender/*.py)
add_custom_target(blender-addon COMMENT "Packing libprobe-blender.zip" VERBATIM
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}/bin
  COMMAND ${CMAKE_COMMAND} -E copy ${modules} ${PROJECT_SOURCE_DIR}/LICENSE ${folder}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:probe-bake> $<TARGET_FILE:probe-export> $<TARGET_FILE:probe-query>
          ${folder}/bin
  COMMAND ${CMAKE_COMMAND} -E tar cf ${PROJECT_BINARY_DIR}/libprobe-blender.zip --format=zip libprobe_blender)
add_dependencies(blender-addon probe-bake probe-export probe-query)
