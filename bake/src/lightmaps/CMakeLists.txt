target_sources(libprobe_bake PRIVATE
  bc6h.cpp
  canvas.cpp
  filter.cpp
  lightmaps.cpp
  page_encoding.cpp
  sample_budget.cpp
  seams.cpp
  texel_gather.cpp
  texel_sampler.cpp
  texels.cpp
)
