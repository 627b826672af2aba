# libprobe::c, the shared library libprobe.so. It holds the whole runtime, and exports only the C functions.
add_library(libprobe_c SHARED light_groups.cpp lightmaps.cpp probe.cpp stream.cpp)
add_library(libprobe::c ALIAS libprobe_c)
libprobe_configure(libprobe_c)
target_link_libraries(libprobe_c PRIVATE libprobe::runtime)
target_compile_definitions(libprobe_c PRIVATE LIBPROBE_BUILDING_C_API)
target_include_directories(libprobe_c PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/libprobe/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(libprobe_c PROPERTIES
  EXPORT_NAME c
  OUTPUT_NAME probe
  VERSION ${PROJECT_VERSION}
  SOVERSION 0
  INTERFACE_COMPILE_FEATURES ""  # A consumer needs no C++ compiler.
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Hidden visibility would not do: the standard library's templates ask to be exported.
if(APPLE)
  target_link_options(libprobe_c PRIVATE "LINKER:-exported_symbol,_libprobe_*")
elseif(NOT WIN32)
  target_link_options(libprobe_c PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  set_target_properties(libprobe_c PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
elseif(MINGW)
  target_link_options(libprobe_c PRIVATE -static)  # So that the DLL needs none of MinGW's beside it.
endif()
