// A private copy of the system's tinygltf, in a namespace of its own: see CMakeLists.txt.

#include <fstream>  // Its writer needs this even without file access.
#include <nlohmann/json.hpp>

#define TINYGLTF_IMPLEMENTATION
#define TINYGLTF_NO_INCLUDE_JSON
#include <tiny_gltf.h>
