# Installation, the CMake package and CPack.
