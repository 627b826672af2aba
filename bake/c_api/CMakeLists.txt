# libprobe::bake_c, the shared library libprobe-baker.so. It holds the whole baker.
libprobe_c_library(bake_c probe-baker SOURCES array_level.cpp baker.cpp)
target_link_libraries(libprobe_bake_c PRIVATE libprobe_bake_internals nlohmann_json::nlohmann_json)
target_compile_definitions(libprobe_bake_c PRIVATE LIBPROBE_BUILDING_BAKER)
target_include_directories(libprobe_bake_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/bake/include>)
