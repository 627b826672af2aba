target_sources(libprobe_bake PRIVATE
  baked_light.cpp
  diagnosis.cpp
  enclosed_lamps.cpp
  examination.cpp
  hidden_sky.cpp
  lamp_units.cpp
  level_units.cpp
  memory_need.cpp
  stray_volumes.cpp
)
