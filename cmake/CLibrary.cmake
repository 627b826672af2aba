# libprobe_c_library(<name> <file> SOURCES <file>...): the shared library libprobe::<name>, which exports only the C
# functions.
function(libprobe_c_library name file)
  cmake_parse_arguments(ARG "" "" "SOURCES" ${ARGN})
  set(target libprobe_${name})
  add_library(${target} SHARED ${ARG_SOURCES})
  add_library(libprobe::${name} ALIAS ${target})
  libprobe_configure(${target})
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/libprobe/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    OUTPUT_NAME ${file}
    VERSION ${PROJECT_VERSION}
    SOVERSION 0
    INTERFACE_COMPILE_FEATURES ""  # A consumer needs no C++ compiler.
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

  # Hidden visibility would not do: the standard library's templates ask to be exported.
  if(APPLE)
    target_link_options(${target} PRIVATE "LINKER:-exported_symbol,_libprobe_*")
  elseif(NOT WIN32)
    target_link_options(${target} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  elseif(MINGW)
    target_link_options(${target} PRIVATE -static)  # So that the DLL needs none of MinGW's beside it.
  endif()
endfunction()
