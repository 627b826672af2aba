# x86-64 Linux with the glibc of conda-forge's sysroot, and its GCC, which must be on the PATH: ./run dist sees to both.
# Programs then need no library but glibc.
set(CMAKE_C_COMPILER x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER x86_64-conda-linux-gnu-g++)
find_program(compiler ${CMAKE_CXX_COMPILER} REQUIRED NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
cmake_path(GET compiler PARENT_PATH tools)
cmake_path(GET tools PARENT_PATH tools)

# The headers of X11 and OpenGL lie beside the compiler. Nothing may come from the system that builds.
list(APPEND CMAKE_FIND_ROOT_PATH ${tools} ${tools}/x86_64-conda-linux-gnu/sysroot)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
foreach(language C CXX)
  set(CMAKE_${language}_FLAGS_INIT "-idirafter ${tools}/include")
endforeach()
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-static-libstdc++ -static-libgcc")
endforeach()
set(CMAKE_CXX_STANDARD_LIBRARIES "-pthread -ldl" CACHE STRING "Apart from libc before glibc 2.34")
include(${CMAKE_CURRENT_LIST_DIR}/self-contained.cmake)
# The static OpenMP fits only into a program. The baker's shared libraries take the shared one, which goes beside them.
string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -Wl,--as-needed,--whole-archive,${static_openmp},--no-whole-archive -pthread -ldl")
