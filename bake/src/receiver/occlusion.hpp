#pragma once

#include "world/world.hpp"

namespace libprobe::bake {

/// How much of the lights that have an occlusion channel reaches a point. Lights that share a channel count by the
/// light that each would give there, so that lamps in different rooms can.
class Occlusion {
public:
    /// Keeps a reference to the geometry of `world`.
    explicit Occlusion(const World& world);

    [[nodiscard]] bool empty() const { return lights_.empty(); }
    /// From 0 to 1 for each channel. 1 where it has no light.
    [[nodiscard]] Eigen::Array4f at(const Vector3& point, std::uint32_t samples) const;

private:
    const Geometry& geometry_;
    std::vector<Light> lights_;
};

/// A byte for each channel, the first in the lowest.
[[nodiscard]] std::uint32_t pack_occlusion(const Eigen::Array4f& shares);

}  // namespace libprobe::bake
