# Builds every library of the baker and the viewer as a static one, with the toolchain of this build, and installs it in
# CMAKE_INSTALL_PREFIX with its licence. POOL is the address of Debian's pool/main, and DOWNLOADS keeps the archives.
cmake_minimum_required(VERSION 3.24)
project(libprobe_libraries LANGUAGES NONE)
include(ExternalProject)

macro(pin name path sha256)
  set(${name}_archive URL ${POOL}/${path} URL_HASH SHA256=${sha256} DOWNLOAD_DIR ${DOWNLOADS} DOWNLOAD_NO_PROGRESS ON)
endmacro()
include(sources.cmake)

set(prefix ${CMAKE_INSTALL_PREFIX})
set(common
  --toolchain ${CMAKE_TOOLCHAIN_FILE} -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX=${prefix} -DCMAKE_INSTALL_LIBDIR=lib
  -DCMAKE_FIND_ROOT_PATH=${prefix} -DCMAKE_PREFIX_PATH=${prefix} -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF
  -DCMAKE_POSITION_INDEPENDENT_CODE=ON "-DCMAKE_C_FLAGS_RELEASE=-O2 -DNDEBUG" "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG"
  -DCMAKE_INSTALL_MESSAGE=NEVER --no-warn-unused-cli -Wno-dev)

# library(<name> [LICENCE <file>...] [RECIPE <recipe>] [OPTIONS <option>...] <argument of ExternalProject_Add>...)
# RECIPE: it has no CMake build that serves, and takes that of recipes/<recipe>.cmake.
function(library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "RECIPE;SOURCE_SUBDIR" "LICENCE;OPTIONS;DEPENDS;PATCH_COMMAND")
  set(project <SOURCE_DIR>/${ARG_SOURCE_SUBDIR})
  if(ARG_RECIPE)
    set(project ${PROJECT_SOURCE_DIR}/recipes -DRECIPE=${ARG_RECIPE} -DSOURCE=<SOURCE_DIR>)
  endif()
  set(install_licence "")
  foreach(file IN LISTS ARG_LICENCE)
    list(APPEND install_licence COMMAND ${CMAKE_COMMAND} -E copy <SOURCE_DIR>/${file} ${prefix}/licences/${name}/${file})
  endforeach()
  ExternalProject_Add(${name} ${${name}_archive} DEPENDS ${ARG_DEPENDS} PATCH_COMMAND ${ARG_PATCH_COMMAND}
    CONFIGURE_COMMAND ${CMAKE_COMMAND} -G Ninja -S ${project} -B <BINARY_DIR> ${common} ${ARG_OPTIONS}
    BUILD_COMMAND ${CMAKE_COMMAND} --build <BINARY_DIR>
    INSTALL_COMMAND ${CMAKE_COMMAND} --install <BINARY_DIR> ${install_licence}
    USES_TERMINAL_BUILD ON)  # One at a time, since each takes all cores.
endfunction()

# Only what the baker calls: single rays, triangles and instances. Every kernel from SSE2 to AVX-512 is built, and Embree
# picks one as it starts. Its AVX2 kernels need the builders of the AVX ones. Its own threads spare a library.
set(embree_options -DEMBREE_STATIC_LIB=ON -DEMBREE_TASKING_SYSTEM=INTERNAL -DEMBREE_TUTORIALS=OFF -DEMBREE_RAY_PACKETS=OFF
  -DEMBREE_IGNORE_CMAKE_CXX_FLAGS=OFF -DEMBREE_ZIP_MODE=OFF -DEMBREE_ISA_SSE42=OFF)
foreach(instructions SSE2 AVX AVX2 AVX512)
  list(APPEND embree_options -DEMBREE_ISA_${instructions}=ON)
endforeach()
foreach(geometry QUAD CURVE SUBDIVISION USER GRID POINT INSTANCE_ARRAY)
  list(APPEND embree_options -DEMBREE_GEOMETRY_${geometry}=OFF)
endforeach()
library(embree LICENCE LICENSE.txt third-party-programs.txt OPTIONS ${embree_options}
  PATCH_COMMAND ${CMAKE_COMMAND} -P ${PROJECT_SOURCE_DIR}/patch_embree.cmake)

library(draco LICENCE LICENSE OPTIONS -DDRACO_JS_GLUE=OFF -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0)
library(meshoptimizer LICENCE LICENSE.md)
library(zlib RECIPE zlib LICENCE LICENSE)
library(imath LICENCE LICENSE.md)
library(openexr LICENCE LICENSE.md PATENTS DEPENDS imath zlib
  OPTIONS -DOPENEXR_BUILD_TOOLS=OFF -DOPENEXR_INSTALL_TOOLS=OFF -DOPENEXR_INSTALL_EXAMPLES=OFF)
set(webp_options -DWEBP_USE_THREAD=OFF)
foreach(tool ANIM_UTILS CWEBP DWEBP GIF2WEBP IMG2WEBP VWEBP WEBPINFO LIBWEBPMUX WEBPMUX EXTRAS)
  list(APPEND webp_options -DWEBP_BUILD_${tool}=OFF)
endforeach()
library(libwebp LICENCE COPYING PATENTS OPTIONS ${webp_options})
library(zstd LICENCE LICENSE SOURCE_SUBDIR build/cmake OPTIONS -DZSTD_BUILD_SHARED=OFF -DZSTD_BUILD_PROGRAMS=OFF
  -DZSTD_BUILD_DICTBUILDER=OFF -DZSTD_LEGACY_SUPPORT=OFF -DZSTD_MULTITHREAD_SUPPORT=OFF)
library(fmt LICENCE LICENSE.rst OPTIONS -DFMT_DOC=OFF -DFMT_TEST=OFF)

# The viewer's. GLFW and Epoxy load the window system and OpenGL as the program runs.
library(glfw LICENCE LICENSE.md
  OPTIONS -DGLFW_BUILD_DOCS=OFF -DGLFW_BUILD_EXAMPLES=OFF -DGLFW_BUILD_TESTS=OFF -DGLFW_BUILD_WAYLAND=OFF)
library(epoxy RECIPE epoxy LICENCE COPYING)
library(imgui RECIPE imgui LICENCE LICENSE.txt DEPENDS glfw)

# Headers alone.
library(cli11 LICENCE LICENSE OPTIONS -DCLI11_BUILD_DOCS=OFF -DCLI11_BUILD_EXAMPLES=OFF -DCLI11_BUILD_TESTS=OFF)
library(eigen LICENCE COPYING.README COPYING.MPL2 COPYING.BSD COPYING.APACHE OPTIONS -DEIGEN_BUILD_DOC=OFF)
library(json LICENCE LICENSE.MIT OPTIONS -DJSON_BuildTests=OFF)
library(xsimd LICENCE LICENSE)
foreach(name fccp stb tinygltf xxhash)
  library(${name} RECIPE headers LICENCE LICENSE)
endforeach()
library(catch2 OPTIONS -DCATCH_INSTALL_DOCS=OFF -DCATCH_BUILD_STATIC_LIBRARY=ON)  # For the tests, and in no download.
