libprobe_library(runtime)
target_link_libraries(libprobe_runtime PUBLIC libprobe::core)
libprobe_use_headers(libprobe_runtime xsimd/xsimd.hpp libxsimd-dev)
target_sources(libprobe_runtime PRIVATE
  src/brick_sampler.cpp
  src/corner_reaches.cpp
  src/gpu_atlas.cpp
  src/gpu_buffer.cpp
  src/gpu_mirror.cpp
  src/gpu_shaders.cpp
  src/grid_sampler.cpp
  src/light_mix.cpp
  src/light_mixer.cpp
  src/lightmap_mixer.cpp
  src/lightmaps.cpp
  src/probe_set.cpp
  src/probe_stream.cpp
  src/reflection_set.cpp
  src/reflection_weights.cpp
  src/sh_lighting.cpp
  src/sh_math.cpp
)
if(NOT MSVC)
  # On ARM64 the compiler would fuse multiplies and adds differently in a single query and a batch, which must agree.
  target_compile_options(libprobe_runtime PRIVATE -ffp-contract=off)
endif()
libprobe_embed(libprobe_runtime shaders/libprobe.glsl shaders/libprobe_lightmaps.glsl shaders/libprobe_reflections.glsl)

add_subdirectory(c_api)
if(LIBPROBE_BAKE)
  add_subdirectory(programs)
endif()
