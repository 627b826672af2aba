# libprobe_embed(<target> <file>...): `#include "<file's name>.inc"` gives the text of a file as a string literal.
function(libprobe_embed target)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/shaders/embed.cmake)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.inc)
    add_custom_command(OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DINPUT=${CMAKE_CURRENT_SOURCE_DIR}/${file} -DOUTPUT=${output} -P ${script}
      DEPENDS ${file} ${script}
      VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endforeach()
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

target_sources(libprobe_runtime PRIVATE
  src/gpu_atlas.cpp
  src/gpu_buffer.cpp
  src/gpu_shaders.cpp
)
libprobe_embed(libprobe_runtime shaders/libprobe.glsl shaders/libprobe_reflections.glsl)
