#pragma once

#include "level.hpp"
#include "picture.hpp"
#include "view.hpp"

namespace libprobe::viewer {

/// Path-traces the view, with the character in it, using `samples` paths a pixel. 0 threads: one for each core.
[[nodiscard]] RadianceImage trace_reference(const Level& level, const bake::GroupChoice& groups, const View& view,
                                            Size size, std::uint32_t samples, unsigned threads);

}  // namespace libprobe::viewer
