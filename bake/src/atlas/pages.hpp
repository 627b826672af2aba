#pragma once

#include "atlas/atlas.hpp"

namespace libprobe::bake {

/// The sides of a page are multiples of this many texels.
inline int page_step(const Gutter& gutter) {
    return std::max(4, gutter.cell);
}

/// Throws Error past limits::lightmap_pages.
void check_page_count(double pages);

/// Finds a place for each tile and each loose chart that has none: in the free room of the atlas's pages, or else on
/// new ones. The pages that it has keep their sizes, and so their charts their coordinates. Throws Error past the
/// limits.
void fill_pages(Atlas& atlas);

}  // namespace libprobe::bake
