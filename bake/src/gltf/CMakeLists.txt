find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
# Debian's libdraco exports a copy of stb too, so the real one has to come first.
target_link_libraries(libprobe_bake PRIVATE PkgConfig::libprobe_codecs draco::draco meshoptimizer::meshoptimizer)

# tinygltf is compiled from its header under another name. Its structs differ between versions, and both Debian's
# libdraco and many engines export a version of their own, which the linker would otherwise put in place of ours.
function(libprobe_use_tinygltf target)
  libprobe_use_headers(${target} tiny_gltf.h libtinygltf-dev)
  target_compile_definitions(${target} PRIVATE
    tinygltf=libprobe_tinygltf TINYGLTF_NO_FS TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE)
endfunction()
libprobe_use_tinygltf(libprobe_bake)
set_source_files_properties(tinygltf.cpp TARGET_DIRECTORY libprobe_bake PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

target_sources(libprobe_bake PRIVATE
  accessor.cpp
  blender.cpp
  document.cpp
  draco.cpp
  extras.cpp
  light_nodes.cpp
  materials.cpp
  meshes.cpp
  meshopt.cpp
  overrides.cpp
  pose.cpp
  primitive.cpp
  read_level.cpp
  signature.cpp
  specular_glossiness.cpp
  stand_ins.cpp
  structure.cpp
  textures.cpp
  tinygltf.cpp
  unread_extensions.cpp
)
