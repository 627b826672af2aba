target_sources(libprobe_bake PRIVATE
  load_settings.cpp
  print.cpp
  validate.cpp
)
