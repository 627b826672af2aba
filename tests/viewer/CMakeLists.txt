libprobe_test(shaders
  SOURCES group_shader_test.cpp lightmap_shader_test.cpp random_level.cpp shader_test.cpp
  LIBRARIES libprobe_bake_internals test_support viewer_gl)

libprobe_test(viewer
  SOURCES editing_test.cpp room.cpp screenshot_test.cpp session_test.cpp
  LIBRARIES libprobe_bake_internals test_support viewer_model)
add_dependencies(test-viewer example-c-bake probe-bake probe-export probe-view)
if(UNIX AND NOT APPLE)
  target_sources(test-viewer PRIVATE virtual_display.cpp window_test.cpp)  # They drive an X server.
endif()
