find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(libprobe_epoxy REQUIRED IMPORTED_TARGET GLOBAL epoxy)
find_package(glfw3 REQUIRED)
# Dear ImGui has no build of its own. vcpkg describes it to CMake, and Debian to pkg-config.
find_package(imgui CONFIG QUIET)
if(NOT imgui_FOUND)
  pkg_check_modules(libprobe_imgui REQUIRED IMPORTED_TARGET imgui)
  find_path(LIBPROBE_IMGUI_BACKENDS imgui_impl_glfw.h HINTS ${libprobe_imgui_INCLUDE_DIRS} PATH_SUFFIXES backends REQUIRED)
  target_include_directories(PkgConfig::libprobe_imgui INTERFACE ${LIBPROBE_IMGUI_BACKENDS})
  add_library(imgui::imgui ALIAS PkgConfig::libprobe_imgui)
endif()

# OpenGL, and the upload of a bake. The tests run the runtime's shaders through the same code.
add_library(viewer_gl STATIC
  src/gl/lamp_images.cpp
  src/gl/light_textures.cpp
  src/gl/lightmap_textures.cpp
  src/gl/objects.cpp
  src/gl/program.cpp
)
libprobe_configure(viewer_gl)
target_include_directories(viewer_gl PUBLIC src)
target_link_libraries(viewer_gl PUBLIC libprobe::bake libprobe::runtime Eigen3::Eigen fmt::fmt PkgConfig::libprobe_epoxy)
if(WIN32 OR APPLE)
  target_sources(viewer_gl PRIVATE src/gl/headless_context_glfw.cpp)
  target_link_libraries(viewer_gl PRIVATE glfw)
else()
  target_sources(viewer_gl PRIVATE src/gl/headless_context_egl.cpp)
endif()
target_compile_definitions(viewer_gl PUBLIC GLFW_INCLUDE_NONE)

# What is shown and edited, with no OpenGL in it.
add_library(viewer_model STATIC
  src/background.cpp
  src/baked_light.cpp
  src/camera.cpp
  src/character.cpp
  src/faults.cpp
  src/group_mix.cpp
  src/level.cpp
  src/lit_mesh.cpp
  src/picture.cpp
  src/reference.cpp
  src/staging.cpp
  src/edit/gizmo.cpp
  src/edit/items.cpp
  src/edit/json_text.cpp
  src/edit/placing.cpp
  src/edit/settings_file.cpp
  src/session.cpp
  src/session_baking.cpp
  src/session_jobs.cpp
  src/session_light.cpp
)
libprobe_configure(viewer_model)
target_include_directories(viewer_model PUBLIC src)
target_link_libraries(viewer_model
  PUBLIC libprobe::bake libprobe::runtime Eigen3::Eigen fmt::fmt libprobe_mix_request Threads::Threads
  PRIVATE libprobe_points_file nlohmann_json::nlohmann_json)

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
    src/ui/bake_tab.cpp
    src/ui/controls.cpp
    src/ui/dialogs.cpp
    src/ui/faults_tab.cpp
    src/ui/gui.cpp
    src/ui/input_queue.cpp
    src/ui/interaction.cpp
    src/ui/level_prompt.cpp
    src/ui/light_tab.cpp
    src/ui/markers.cpp
    src/ui/node_fields.cpp
    src/ui/panel.cpp
    src/ui/place_tab.cpp
    src/ui/view_tab.cpp
    src/ui/viewport.cpp
    src/ui/widgets.cpp
    src/ui/window.cpp
  LIBRARIES viewer_gl viewer_model libprobe_points_file CLI11::CLI11 imgui::imgui glfw)
# Parsing Eigen is much of the cost of a unit, so there are few. The command line's is slow in its own way.
set_target_properties(viewer_model probe-view PROPERTIES UNITY_BUILD_BATCH_SIZE 32)

set(shaders
  basis.glsl display.frag gbuffer.glsl lighting.frag lighting.glsl line.frag line.vert mirror_ball.frag
  moments.frag probe_sphere.frag screen.vert shadows.glsl sky.frag sphere.glsl sphere.vert surface.frag surface.vert)
foreach(shader IN LISTS shaders)
  libprobe_embed(probe-view shaders/${shader})
  string(APPEND shader_table "{\"${shader}\",\n#include \"${shader}.inc\"\n},\n")
endforeach()
file(GENERATE OUTPUT embedded/shader_table.inc CONTENT "${shader_table}")
