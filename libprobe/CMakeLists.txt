# libprobe_use_headers(<target> <header> <package>): a header-only library, which serves any platform. A link to it
# alone goes on the include path, so that a cross compiler does not also meet the C library of the build machine.
function(libprobe_use_headers target header package)
  string(REGEX MATCH "^[^/]+" entry ${header})
  string(REGEX MATCH "^[a-z]+" name ${header})
  string(TOUPPER "LIBPROBE_${name}_INCLUDE_DIR" folder)
  find_path(${folder} ${header} PATHS /usr/include /usr/local/include CMAKE_FIND_ROOT_PATH_BOTH)
  if(NOT ${folder})
    message(FATAL_ERROR "${header} was not found. Install ${package}, or set ${folder}.")
  endif()
  if(CMAKE_CROSSCOMPILING)
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/headers)
    file(CREATE_LINK ${${folder}}/${entry} ${CMAKE_CURRENT_BINARY_DIR}/headers/${entry} SYMBOLIC)
    target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/headers)
  else()
    target_include_directories(${target} SYSTEM PRIVATE ${${folder}})
  endif()
endfunction()

libprobe_library(core)
target_sources(libprobe_core PRIVATE
  src/core/checksum.cpp
  src/core/file_chunks.cpp
  src/core/file_format.cpp
  src/core/leak_data.cpp
  src/core/packed_probe.cpp
  src/core/sh.cpp
  src/core/volume.cpp
  src/core/volume_blend.cpp
  src/core/volume_chunks.cpp
)
libprobe_use_headers(libprobe_core xxhash.h libxxhash-dev)
target_compile_definitions(libprobe_core PUBLIC LIBPROBE_VERSION="${PROJECT_VERSION}")
include(src/core/reflections.cmake OPTIONAL)
