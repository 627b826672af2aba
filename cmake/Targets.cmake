# What every target of this project has in common.

function(libprobe_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN)
  endif()
  if(MSVC)
    target_compile_options(${target} PRIVATE /utf-8 /bigobj /permissive- /wd5030)  # That warning is of GCC's attributes.
  else()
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
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} $<TARGET_NAME_IF_EXISTS:libprobe_windows_program>)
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

# libprobe_use_headers(<target> <header> <package> [<subfolder>]): a header-only library, which serves any platform, so
# a cross build may take the build machine's. A link to it alone then goes on the include path, so that the compiler does
# not also meet that machine's C library.
function(libprobe_use_headers target header package)
  string(REGEX MATCH "^[^/]+" entry ${header})
  string(REGEX MATCH "^[a-z]+" name ${header})
  string(TOUPPER "LIBPROBE_${name}_INCLUDE_DIR" folder)
  find_path(${folder} ${header} PATHS /usr/include /usr/local/include PATH_SUFFIXES ${ARGN} CMAKE_FIND_ROOT_PATH_BOTH)
  if(NOT ${folder})
    message(FATAL_ERROR "${header} was not found. Install ${package}, or set ${folder}.")
  endif()
  if(CMAKE_CROSSCOMPILING AND ${folder} MATCHES "^/usr(/local)?/include$")
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/headers)
    file(CREATE_LINK ${${folder}}/${entry} ${CMAKE_CURRENT_BINARY_DIR}/headers/${entry} SYMBOLIC)
    target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/headers)
  else()
    target_include_directories(${target} SYSTEM PRIVATE ${${folder}})
  endif()
endfunction()

# libprobe_embed(<target> <file>...): `#include "<file's name>.inc"` gives the text of a file as a string literal.
function(libprobe_embed target)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Embed.cmake)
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

# libprobe_unity_breaks(<target> <folder>...): in a unity build, begin a new unit at each of these folders of ./src.
# Which sources can meet in a unit then does not depend on how many there are. The batch size still bounds a unit.
function(libprobe_unity_breaks target)
  get_target_property(sources ${target} SOURCES)
  get_target_property(batch_size ${target} UNITY_BUILD_BATCH_SIZE)
  get_target_property(directory ${target} SOURCE_DIR)
  set(part first)
  set(count 0)
  list(FILTER sources INCLUDE REGEX "/src/")
  foreach(source IN LISTS sources)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${directory}/src OUTPUT_VARIABLE path)
    string(REGEX MATCH "^[^/]+" folder "${path}")
    if(folder IN_LIST ARGN AND NOT folder STREQUAL part)
      set(part ${folder})
      set(count 0)
    endif()
    set(batch 0)
    if(batch_size)
      math(EXPR batch "${count} / ${batch_size}")
    endif()
    math(EXPR count "${count} + 1")
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${part}_${batch})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()
