target_sources(libprobe_bake PRIVATE
  load_settings.cpp
  print.cpp
  read_lights.cpp
  read_overrides.cpp
  validate.cpp
)
