target_sources(libprobe_bake PRIVATE
  ambient_occlusion.cpp
  canvas.cpp
  filter.cpp
  kept_atlas.cpp
  kept_texels.cpp
  lightmaps.cpp
  page_encoding.cpp
  plane_fit.cpp
  sample_budget.cpp
  seams.cpp
  texel_gather.cpp
  texel_site.cpp
  texels.cpp
  wide_filter.cpp
)
