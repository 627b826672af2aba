target_sources(libprobe_bake PRIVATE
  block_error.cpp
  brick_ends.cpp
  brick_guard.cpp
  brick_maker.cpp
  brick_store.cpp
  brick_union.cpp
  kept_bricks.cpp
  level_light.cpp
  refinement.cpp
  size_ledger.cpp
  validation.cpp
  validation_probes.cpp
  viewpoints.cpp
)
