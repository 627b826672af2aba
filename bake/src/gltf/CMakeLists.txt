find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(TinyGLTF REQUIRED)

target_link_libraries(libprobe_bake PRIVATE TinyGLTF::TinyGLTF draco::draco meshoptimizer::meshoptimizer)
target_sources(libprobe_bake PRIVATE
  accessor.cpp
  blender.cpp
  document.cpp
  draco.cpp
  extras.cpp
  load_gltf.cpp
  materials.cpp
  meshopt.cpp
  pose.cpp
  primitive.cpp
  specular_glossiness.cpp
  structure.cpp
  textures.cpp
)
