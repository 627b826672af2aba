# Script: writes OUTPUT, a C++ file with a hash of the files listed in SOURCES.
# A checkpoint holds half-finished work, which only the very same baker can finish; a version number is too coarse.
foreach(source IN LISTS SOURCES)
  file(SHA1 ${source} file_hash)
  string(SHA1 hash "${hash}${file_hash}")
endforeach()
file(WRITE ${OUTPUT} "#include \"schedule/source_hash.hpp\"\nconst char* const libprobe::bake::source_hash = \"${hash}\";\n")
