#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "math/linear_algebra.hpp"

namespace libprobe::bake {

/// What the tree knows of a light, or of a group of them.
struct LightBounds {
    Bounds box;
    float intensity = 0;  ///< Candela, in the brightest direction.
    /// All its surface normals, or spot axes, lie within `spread` radians of `axis`. pi stands for every way.
    Vector3 axis = Vector3::UnitY();
    float spread = pi;
    float beam = pi / 2;     ///< How far from a normal or an axis light leaves, in radians.
    float range = infinity;  ///< Metres.
    float softness = 0;      ///< The distance within which it stops getting brighter.
};

/// Picks one of many lights, in proportion to an estimate of its light at a point, in logarithmic time
/// (Conty Estevez and Kulla, "Importance Sampling of Many Lights with Adaptive Tree Splitting", 2018). A node has
/// eight children that are weighed at once, so that up to eight lamps are weighed exactly.
class LightTree {
public:
    LightTree() = default;
    explicit LightTree(std::span<const LightBounds> lights);

    struct Choice {
        std::uint32_t light;
        float probability;
        float remainder;  ///< What is left of the random number, again uniform in [0, 1).
    };

    /// `normal` is that of the receiving surface, or zero for a probe. Nothing if no light can reach it.
    [[nodiscard]] std::optional<Choice> choose(const Vector3& position, const Vector3& normal, float u) const;
    [[nodiscard]] float probability(std::uint32_t light, const Vector3& position, const Vector3& normal) const;

private:
    static constexpr int width = 8;
    using Lanes = Eigen::Array<float, width, 1>;

    struct Node {
        Lanes x, y, z, radius, intensity, softness_squared, range;
        Lanes axis_x, axis_y, axis_z, cos_spread, sin_spread, cos_beam;
        std::array<std::int32_t, width> children;  ///< A node, or ~light.
        std::uint32_t slot;                        ///< In its parent: width * node + lane.
        bool oriented;                             ///< Whether any child shines some ways only.
        /// Beyond this distance from `centre`, the children look alike and are weighed by their intensity alone.
        float far_squared;
        Vector3 centre;

        [[nodiscard]] Lanes weigh(const Vector3& position, const Vector3& normal) const;
    };

    LightBounds build(std::span<const LightBounds> lights, std::span<std::uint32_t> group, std::uint32_t slot);

    std::vector<Node> nodes_;
    std::vector<std::uint32_t> slots_;  ///< Of each light.
};

}  // namespace libprobe::bake
