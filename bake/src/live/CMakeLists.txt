target_sources(libprobe_bake PRIVATE
  live_baker.cpp
  live_bricks.cpp
  live_drift.cpp
  live_probes.cpp
  live_reflections.cpp
  live_scene.cpp
  live_sites.cpp
  live_solve.cpp
  live_volume.cpp
)
