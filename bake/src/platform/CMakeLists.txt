if(NOT WIN32)
  target_sources(libprobe_bake PRIVATE file_posix.cpp memory_posix.cpp process_posix.cpp)
  return()
endif()

set(sources file_windows.cpp memory_windows.cpp process_windows.cpp)
target_sources(libprobe_bake PRIVATE ${sources})
# The macros of <windows.h>, such as `near` and `far`, must meet no other source.
set_source_files_properties(${sources} TARGET_DIRECTORY libprobe_bake PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# libprobe_program() links this into every program. It gives what other systems give unasked: arguments and streams in
# UTF-8, paths of any length, and a stack of 8 MiB.
add_library(libprobe_windows_program OBJECT program_windows.cpp)
libprobe_configure(libprobe_windows_program)
if(MSVC)
  target_sources(libprobe_windows_program INTERFACE program.manifest)
  target_link_options(libprobe_windows_program INTERFACE /STACK:8388608)
else()
  target_sources(libprobe_windows_program PRIVATE program.rc)
  set_source_files_properties(program.rc PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/program.manifest)
  target_include_directories(libprobe_windows_program PRIVATE .)
  target_link_options(libprobe_windows_program INTERFACE LINKER:--stack,8388608)
endif()
