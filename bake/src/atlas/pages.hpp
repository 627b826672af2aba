#pragma once

#include "atlas/atlas.hpp"

namespace libprobe::bake {

/// The sides of a page are multiples of this many texels.
inline int page_step(const Gutter& gutter) {
    return std::max(4, gutter.cell);
}

/// Throws Error past limits::lightmap_pages.
void check_page_count(double pages);

/// Finds a place for each tile and each loose chart, on pages of at most `side` cells. Throws Error past the limits.
void fill_pages(Atlas& atlas, int side);

}  // namespace libprobe::bake
