target_sources(libprobe_bake PRIVATE
  brick_ends.cpp
  brick_guard.cpp
  brick_store.cpp
  brick_union.cpp
  level_light.cpp
  refinement.cpp
  size_ledger.cpp
  verdict.cpp
  viewpoints.cpp
  witnesses.cpp
)
