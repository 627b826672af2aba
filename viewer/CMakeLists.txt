find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(libprobe_epoxy REQUIRED IMPORTED_TARGET GLOBAL epoxy)
pkg_check_modules(libprobe_gui REQUIRED IMPORTED_TARGET imgui glfw3)

# OpenGL, and the upload of a bake. The tests run the runtime's shaders through the same code.
add_library(viewer_gl STATIC
  src/gl/headless_context.cpp
  src/gl/light_textures.cpp
  src/gl/lightmap_textures.cpp
  src/gl/objects.cpp
  src/gl/program.cpp
)
libprobe_configure(viewer_gl)
target_include_directories(viewer_gl PUBLIC src)
target_link_libraries(viewer_gl PUBLIC libprobe_bake_toolkit libprobe::runtime PkgConfig::libprobe_epoxy)

# What is shown, with no OpenGL in it.
add_library(viewer_model STATIC
  src/baked_light.cpp
  src/camera.cpp
  src/character.cpp
  src/group_mix.cpp
  src/level.cpp
  src/light_sources.cpp
  src/light_worker.cpp
  src/lit_mesh.cpp
  src/picture.cpp
  src/reference.cpp
  src/session.cpp
  src/staging.cpp
)
libprobe_configure(viewer_model)
target_include_directories(viewer_model PUBLIC src)
target_link_libraries(viewer_model
  PUBLIC libprobe_bake_toolkit libprobe::runtime libprobe_mix_request Threads::Threads
  PRIVATE libprobe_points_file)

libprobe_program(probe-view
  SOURCES
    src/main.cpp
    src/render/direct_light.cpp
    src/render/meshes.cpp
    src/render/overlays.cpp
    src/render/renderer.cpp
    src/render/shader_sources.cpp
    src/screenshot.cpp
    src/ui/application.cpp
    src/ui/controls.cpp
    src/ui/gui.cpp
    src/ui/panel.cpp
    src/ui/viewport.cpp
    src/ui/window.cpp
  LIBRARIES viewer_gl viewer_model libprobe_points_file CLI11::CLI11 PkgConfig::libprobe_gui)
target_compile_definitions(probe-view PRIVATE GLFW_INCLUDE_NONE)

set(shaders
  basis.glsl display.frag lighting.frag lighting.glsl line.frag line.vert mirror_ball.frag probe_sphere.frag
  screen.vert shadows.glsl sky.frag sphere.glsl sphere.vert surface.frag surface.vert)
foreach(shader IN LISTS shaders)
  libprobe_embed(probe-view shaders/${shader})
  string(APPEND shader_table "{\"${shader}\",\n#include \"${shader}.inc\"\n},\n")
endforeach()
file(GENERATE OUTPUT embedded/shader_table.inc CONTENT "${shader_table}")
