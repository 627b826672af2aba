target_sources(libprobe_bake PRIVATE
  bright_patches.cpp
  direction_guide.cpp
  geometry.cpp
  lamps.cpp
  light_survey.cpp
  light_tree.cpp
  lights.cpp
  patch_guide.cpp
  path.cpp
  probe_estimator.cpp
  sky_light.cpp
  surface.cpp
  texture.cpp
  tracer.cpp
)
# Lets the compiler work out both sides of a condition, and so weigh eight lights at once. It changes no result.
set_source_files_properties(light_tree.cpp TARGET_DIRECTORY libprobe_bake PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
