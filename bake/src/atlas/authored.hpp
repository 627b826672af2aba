#pragma once

#include "atlas/layouts.hpp"

namespace libprobe::bake {

/// Adds a layout for each object that brings its own coordinates, and a warning for each that cannot work as it is.
/// Throws Error for coordinates outside the unit square.
void add_authored_layouts(const Scene& scene, const Objects& objects, const Gutter& gutter, int side,
                          std::vector<Layout>& layouts, std::vector<Warning>& warnings);

}  // namespace libprobe::bake
