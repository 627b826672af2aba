target_sources(libprobe_bake PRIVATE
  geometry.cpp
  lamps.cpp
  light_tree.cpp
  lights.cpp
  probe_estimator.cpp
  sky_light.cpp
  surface.cpp
  texture.cpp
  tracer.cpp
)
