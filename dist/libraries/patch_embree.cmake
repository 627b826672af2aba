# Script, run in Embree's sources. Its build takes every compiler for Windows to be one of Visual Studio's.
file(READ CMakeLists.txt text)
string(REPLACE "IF (WIN32)\n  IF (NOT DEFAULT_CMAKE" "IF (MSVC)\n  IF (NOT DEFAULT_CMAKE" text "${text}")
string(REGEX REPLACE "(ELSE|ENDIF) \\(WIN32\\)" "\\1 ()" text "${text}")
file(WRITE CMakeLists.txt "${text}")

# MinGW's C library cannot fortify without another DLL, and its linker has no -z.
file(READ common/cmake/gnu.cmake text)
string(REGEX REPLACE "[^\n]*(_FORTIFY_SOURCE| -z | -pie\")[^\n]*" "" text "${text}")
file(WRITE common/cmake/gnu.cmake "${text}")

file(TOUCH readme.pdf)  # Debian leaves it out, and Embree installs it.
