# What every target of this project has in common.

function(libprobe_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  if(NOT MSVC)
    # -fno-math-errno lets sqrt be one instruction and changes no result, unlike the rest of -ffast-math.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -fno-math-errno
      $<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers -fno-semantic-interposition>
      $<$<BOOL:${LIBPROBE_WERROR}>:-Werror>)
  endif()
endfunction()

# libprobe_program(<name> SOURCES <file>... LIBRARIES <target>...): an executable in <build>/bin.
function(libprobe_program name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  libprobe_configure(${name})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endfunction()

# libprobe_library(<name>): the static library libprobe::<name>, with its public headers in ./include.
# Its private headers, in ./src, are open to this project's own targets through libprobe_<name>_internals.
function(libprobe_library name)
  add_library(libprobe_${name} STATIC)
  add_library(libprobe::${name} ALIAS libprobe_${name})
  libprobe_configure(libprobe_${name})
  set_target_properties(libprobe_${name} PROPERTIES EXPORT_NAME ${name} OUTPUT_NAME probe-${name})
  target_include_directories(libprobe_${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE src ${PROJECT_SOURCE_DIR}/libprobe/src)

  add_library(libprobe_${name}_internals INTERFACE)
  target_link_libraries(libprobe_${name}_internals INTERFACE libprobe_${name})
  target_include_directories(libprobe_${name}_internals INTERFACE src ${PROJECT_SOURCE_DIR}/libprobe/src)
endfunction()
