#pragma once

// Where a scene's instances are, and what to call them.

#include <map>
#include <string>
#include <string_view>

#include "math/linear_algebra.hpp"

namespace libprobe::bake {

/// For each instance, a box in world space that holds it. It is empty if the mesh is.
[[nodiscard]] std::vector<Bounds> instance_bounds(const Scene& scene);

/// The same for the primitives and the copies of one node.
[[nodiscard]] std::uint64_t node_number(const Scene& scene, std::uint32_t instance);

[[nodiscard]] std::string point_text(const Vector3& point);

/// Names instances in messages. Keeps a reference to `scene`.
class InstanceLabels {
public:
    explicit InstanceLabels(const Scene& scene);

    /// Its node's name, or else its place in a list.
    [[nodiscard]] std::string subject(std::uint32_t instance) const;
    /// For a sentence. Where no name tells it apart, it has the material and the place, which an editor shows.
    [[nodiscard]] std::string label(std::uint32_t instance) const;

private:
    [[nodiscard]] std::string place_in_list(std::uint32_t instance) const;

    const Scene& scene_;
    std::vector<Bounds> bounds_;
    std::map<std::string_view, std::size_t> uses_;  ///< Of each name.
};

}  // namespace libprobe::bake
