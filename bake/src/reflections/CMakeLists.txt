target_sources(libprobe_bake PRIVATE
  capture.cpp
  coarse_lighting.cpp
  cubemap_blocks.cpp
  denoise.cpp
  kept_reflections.cpp
  placement.cpp
  prefilter.cpp
  reflection_bake.cpp
  reflection_probes.cpp
  room_box.cpp
  room_fit.cpp
  scenery.cpp
  view_change.cpp
)
