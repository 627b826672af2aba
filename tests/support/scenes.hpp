#pragma once

// Scenes whose light can be worked out on paper.

#include "libprobe/bake/scene.hpp"

namespace libprobe::test {

enum class Facing { outward, inward };

inline bake::Material grey(float albedo, Rgb emission = {}) {
    return {.base_color{albedo, albedo, albedo}, .emission = emission};
}

/// Corners counter-clockwise from the front, with the UVs (0, 0), (1, 0), (1, 1), (0, 1).
using Quad = std::array<Vec3, 4>;

/// The face of `box` at the low (0) or high (1) `side` of `axis`.
Quad face(const Box& box, int axis, int side, Facing facing = Facing::outward);

std::vector<Quad> faces(const Box& box, Facing facing = Facing::outward);

/// Each adds a material, a mesh and an instance.
void add_quads(bake::Scene& scene, const std::vector<Quad>& quads, const bake::Material& material,
               const bake::Transform& transform = {});
void add_box(bake::Scene& scene, const Box& box, const bake::Material& material, Facing facing = Facing::outward,
             const bake::Transform& transform = {});

/// From -half to half along each axis.
inline Box cube(float half) {
    return {{-half, -half, -half}, {half, half, half}};
}

}  // namespace libprobe::test
