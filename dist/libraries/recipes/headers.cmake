# A library that is only headers.
file(GLOB headers ${SOURCE}/csv.h ${SOURCE}/stb_image.h ${SOURCE}/stb_image_write.h ${SOURCE}/tiny_gltf.h ${SOURCE}/xxhash.h)
install(FILES ${headers} TYPE INCLUDE)
