# <build>/libprobe-blender.zip: the extension, with the programs that it runs.
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
string(REPLACE darwin macos system ${system})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64|ARM64")
  set(blender_platform ${system}-arm64)
else()
  set(blender_platform ${system}-x64)
endif()
configure_file(blender_manifest.toml.in blender_manifest.toml @ONLY)

set(folder ${CMAKE_CURRENT_BINARY_DIR}/libprobe_blender)
file(GLOB modules CONFIGURE_DEPENDS libprobe_blender/*.py)
add_custom_target(blender-addon COMMENT "Packing libprobe-blender.zip" VERBATIM
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}/bin
  COMMAND ${CMAKE_COMMAND} -E copy ${modules} blender_manifest.toml ${PROJECT_SOURCE_DIR}/LICENSE ${folder}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:probe-bake> $<TARGET_FILE:probe-export> $<TARGET_FILE:probe-query>
          ${folder}/bin
  COMMAND ${CMAKE_COMMAND} -E tar cf ${PROJECT_BINARY_DIR}/libprobe-blender.zip --format=zip libprobe_blender)
add_dependencies(blender-addon probe-bake probe-export probe-query)
