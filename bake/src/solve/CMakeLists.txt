target_sources(libprobe_bake PRIVATE
  camera_gather.cpp
  cell_map.cpp
  cell_reader.cpp
  cell_sampler.cpp
  cell_solver.cpp
  glimpses.cpp
  probe_gather.cpp
  shared_light.cpp
  walks.cpp
)
