#pragma once

#include <unordered_set>

#include "schedule/scheduler.hpp"
#include "world/world.hpp"

namespace libprobe::bake {

/// Where a few lamps shine, found by following photons from each. docs/light-groups.md has the method and its limits.
class LitZone {
public:
    /// Shares of the light near a lamp. Errors are relative to the first at least, and the zone ends near the second.
    static constexpr float dim_share = 1e-2f, edge_share = 3e-4f;

    /// Unset where the light may be anywhere: under a sky or a sun, or from many lamps. `level` holds all that receives
    /// light. The zone goes on at least as far as there is `edge_lux`.
    [[nodiscard]] static std::optional<LitZone> find(const Geometry& geometry, const Lighting& lighting,
                                                     const Bounds& level, std::optional<float> edge_lux,
                                                     Scheduler& scheduler);

    [[nodiscard]] bool contains(const Vec3& point) const;
    [[nodiscard]] const Bounds& bounds() const { return bounds_; }
    /// The mean irradiance near one of the dimmer of the lamps.
    [[nodiscard]] float bright_lux() const { return bright_lux_; }

private:
    struct LampZone {
        Bounds box;  ///< Of all its photons' ways, so that a closed room ends at its walls.
        float cell = 0;
        std::unordered_set<std::uint64_t> cells;
    };

    std::vector<LampZone> lamps_;
    Vector3 origin_ = Vector3::Zero();  ///< Of the cells.
    Bounds bounds_;
    float bright_lux_ = 0;
};

}  // namespace libprobe::bake
