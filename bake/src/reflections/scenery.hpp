#pragma once

#include <vector>

#include "geometry/geometry.hpp"

namespace libprobe::bake {

/// A level, told apart from any dome or box around it that stands for the sky. Keeps a reference to `geometry`.
class Scenery {
public:
    explicit Scenery(const Geometry& geometry);

    [[nodiscard]] const Geometry& geometry() const { return geometry_; }
    /// For each instance.
    [[nodiscard]] const std::vector<bool>& backdrop() const { return is_backdrop_; }
    /// Where a room ends if nothing ends it: at the backdrop, or else with room to stand on the level and around it.
    [[nodiscard]] const Bounds& open_air() const { return open_air_; }
    /// Of all but the backdrop.
    [[nodiscard]] const Bounds& bounds() const { return bounds_; }

    /// The nearest solid surface, unless that is the backdrop. Its bottom counts where it is the level's ground.
    [[nodiscard]] std::optional<Hit> intersect(const Ray& ray) const;

private:
    const Geometry& geometry_;
    std::vector<bool> is_backdrop_;
    Bounds bounds_, open_air_;
};

}  // namespace libprobe::bake
