# An outside project, as a user would write it. It takes libprobe from an installation, or from the git URL in FETCH.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C CXX)
option(WITH_BAKER "Also build a program that bakes" OFF)

if(FETCH)
  include(FetchContent)
  set(LIBPROBE_BAKE ${WITH_BAKER})
  FetchContent_Declare(libprobe GIT_REPOSITORY ${FETCH} GIT_TAG ${FETCH_TAG})
  FetchContent_MakeAvailable(libprobe)
elseif(WITH_BAKER)
  find_package(libprobe 0.1 REQUIRED COMPONENTS bake)
else()
  find_package(libprobe 0.1 REQUIRED)
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE libprobe::runtime)

add_executable(binding binding.c)
target_link_libraries(binding PRIVATE libprobe::c)
set_target_properties(binding PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF COMPILE_OPTIONS "-Wall;-Wextra;-pedantic-errors")

if(WITH_BAKER)
  add_executable(editor editor.cpp)
  target_link_libraries(editor PRIVATE libprobe::bake)
  add_executable(plug-in plug_in.c)
  target_link_libraries(plug-in PRIVATE libprobe::bake_c)
endif()
