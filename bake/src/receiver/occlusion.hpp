#pragma once

#include "lights/grouped_lighting.hpp"
#include "world/world.hpp"

namespace libprobe::bake {

/// How much of the lights that have an occlusion channel reaches a point. Lights that share a channel count by the
/// light that each would give there, so that lamps in different rooms can.
class Occlusion {
public:
    /// Keeps a reference to `geometry`.
    Occlusion(const Geometry& geometry, std::vector<Light> lights) : geometry_(geometry), lights_(std::move(lights)) {}

    /// From 0 to 1 for each channel. 1 where it has no light.
    [[nodiscard]] Eigen::Array4f at(const Vector3& point, std::uint32_t samples) const;

private:
    const Geometry& geometry_;
    std::vector<Light> lights_;
};

/// The shadowmasks of a bake.
class Shadowmasks {
public:
    /// Keeps references to both. The lights of `world` are those of `grouped`, in their order.
    Shadowmasks(const World& world, const GroupedLighting& grouped);

    /// Each is measured as a word for each probe or texel. The first is that of the lamps, and any others are the
    /// planes of the SunMasks. Empty if no light has a channel.
    [[nodiscard]] std::span<const Occlusion> planes() const { return planes_; }

    /// Takes those words. It leaves the occlusion of the default mix in `occlusion`, and returns the suns' masks.
    [[nodiscard]] std::optional<SunMasks> join(std::vector<std::vector<std::uint32_t>> words,
                                               std::vector<std::uint32_t>& occlusion) const;

private:
    const GroupedLighting& grouped_;
    std::optional<std::uint32_t> sun_channel_;
    std::vector<Occlusion> planes_;
};

/// A byte for each channel, the first in the lowest.
[[nodiscard]] std::uint32_t pack_occlusion(const Eigen::Array4f& shares);

}  // namespace libprobe::bake
