# cmake -DOUTPUT=<folder> [-DGLSLANG=<program> -DSPIRV_CROSS=<program>] -P generate.cmake
# Writes runtime/shaders in the other languages. HLSL and MSL need the two programs.
cmake_minimum_required(VERSION 3.22)
set(here ${CMAKE_CURRENT_LIST_DIR})
set(notice "// Generated from libprobe's runtime/shaders, which has the comments. MIT licence.\n")

set(source "")
foreach(name libprobe libprobe_reflections libprobe_lightmaps)
  file(READ ${here}/../../runtime/shaders/${name}.glsl text)
  string(APPEND source "\n${text}")
endforeach()

foreach(dialect essl vulkan)
  file(READ ${here}/${dialect}_prelude.glsl prelude)
  file(WRITE ${OUTPUT}/${dialect}/libprobe.glsl
    "#ifndef LIBPROBE_GLSL\n#define LIBPROBE_GLSL\n\n${prelude}${source}\n#endif\n")
endforeach()
if(NOT GLSLANG OR NOT SPIRV_CROSS)
  return()
endif()

# SPIRV-Cross translates whole shaders, and keeps only what they call. So this one calls every public function, with
# arguments that have no value.
set(calls "")
string(REGEX MATCHALL "\n[A-Za-z0-9]+ libprobe_[a-z0-9_]+\\([^)]*\\)" signatures "${source}")
list(FILTER signatures EXCLUDE REGEX " libprobe_impl_")
foreach(signature IN LISTS signatures)
  string(REGEX MATCH "(libprobe_[a-z0-9_]+)\\(([^)]*)\\)" call "${signature}")
  set(function ${CMAKE_MATCH_1})
  string(REGEX REPLACE "[ \n]*([A-Za-z0-9]+) [a-z_]+" "any_\\1" arguments "${CMAKE_MATCH_2}")
  string(REGEX MATCHALL "[A-Za-z0-9_]+" own "${arguments}")
  list(APPEND variables ${own})
  string(APPEND calls "${function}(${arguments});\n")
endforeach()
list(REMOVE_DUPLICATES variables)
list(FILTER variables EXCLUDE REGEX "sampler")
list(TRANSFORM variables REPLACE "any_(.*)" "\\1 any_\\1")
file(WRITE ${OUTPUT}/all.frag "#version 450
layout(binding = 1) uniform texture2DArray libprobe_atlas;
layout(binding = 2) uniform sampler libprobe_linear_clamp_sampler;
#define LIBPROBE_ATLAS sampler2DArray(libprobe_atlas, libprobe_linear_clamp_sampler)
${prelude}${source}
layout(binding = 3) uniform sampler2D any_sampler2D;
layout(binding = 4) uniform sampler2DArray any_sampler2DArray;
void main() {\n${variables};\n${calls}}\n")

# run(<variable for the output> <command>...)
function(run result)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE text ERROR_VARIABLE errors RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${ARGV1} failed. To do without HLSL and MSL, set LIBPROBE_CROSS_SHADERS=OFF.\n${text}${errors}")
  endif()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# translate(<language> <extension> <how its entry point starts> <flag>...): the translation, up to the entry point.
function(translate language extension entry)
  run(text ${SPIRV_CROSS} ${OUTPUT}/all.spv --${language} ${ARGN})
  string(FIND "${text}" "\n${entry}" end)
  if(end LESS 0)
    message(FATAL_ERROR "The ${language} of this SPIRV-Cross has no \"${entry}\". Set LIBPROBE_CROSS_SHADERS=OFF.")
  endif()
  string(SUBSTRING "${text}" 0 ${end} text)
  string(REGEX REPLACE "[^\n]*any_sampler[^\n]*\n" "" text "${text}")
  # Its helpers and numbered constants would clash with those of a shader that has been through SPIRV-Cross too.
  string(REGEX REPLACE "([^A-Za-z0-9_])(spv[A-Z]|_[0-9])" "\\1libprobe_impl\\2" text "${text}")
  # Lets the user of HLSL choose the registers.
  foreach(resource buffer atlas sampler)
    string(TOUPPER LIBPROBE_${resource}_REGISTER macro)
    string(REGEX REPLACE "\n([A-Z][A-Za-z0-9<>]+ libprobe_[a-z_]*${resource});"
      "\n#ifndef ${macro}\n#define ${macro}\n#endif\n\\1 ${macro};" text "${text}")
  endforeach()
  string(TOUPPER LIBPROBE_${language} guard)
  file(WRITE ${OUTPUT}/${language}/libprobe.${extension}
    "${notice}#ifndef ${guard}\n#define ${guard}\n\n${text}\n${additions}\n#endif\n")
endfunction()

run(log ${GLSLANG} -V ${OUTPUT}/all.frag -o ${OUTPUT}/all.spv)
# What GLSL's compiler has folded away.
string(REGEX MATCH "libprobe_pi = [0-9.]+" pi "${source}")
set(additions "typedef float4x3 LibprobeSh;\nstatic const float ${pi};\n")
translate(hlsl hlsl "void frag_main(" --shader-model 50 --hlsl-auto-binding all)
set(additions "typedef float4x3 LibprobeSh;\nconstant float ${pi};\n")
translate(msl metal "fragment void main0(" --msl-version 20000 --msl-force-native-arrays)
file(REMOVE ${OUTPUT}/all.frag ${OUTPUT}/all.spv)
