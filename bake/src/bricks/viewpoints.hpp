#pragma once

#include "receiver/receiver.hpp"

namespace libprobe::bake {

/// The solve comes before the bricks, so it is told where they are likely to be: at standing height.
[[nodiscard]] std::vector<Viewpoint> brick_viewpoints(const BakeContext& bake, std::size_t volume);

}  // namespace libprobe::bake
