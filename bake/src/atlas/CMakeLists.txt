target_sources(libprobe_bake PRIVATE
  atlas.cpp
  atlas_update.cpp
  authored.cpp
  exposure.cpp
  foliage.cpp
  grading.cpp
  layouts.cpp
  objects.cpp
  pages.cpp
  pieces.cpp
  refit.cpp
  rim.cpp
  sharing.cpp
  side.cpp
  vertex_data.cpp
  walls.cpp
)
