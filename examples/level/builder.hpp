#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "libprobe/bake/scene.hpp"

namespace libprobe::example {

/// An index into Scene::materials, and into Scene::meshes: each material has one mesh.
using Finish = std::uint32_t;

/// A door or a window: from `from` to `to` along its wall, and from `bottom` to `top`.
struct Opening {
    float from, to, top, bottom = 0;
};

/// A point of the outline of a turned shape.
struct Ring {
    float radius, height;
};

/// Adds shapes to a scene. Textures are mapped by position, so that they run on from one shape to the next.
class Builder {
public:
    bake::Scene scene;

    /// A texture that repeats every `metres`.
    bake::Texture add_texture(bake::Image image, float metres);
    /// Shapes with this finish become one node, named after the material, with its origin at `origin`.
    Finish add_finish(const bake::Material& material, const Vec3& origin = {});

    void box(const Box& box, Finish finish);
    /// A box, thin along x or z, with `low` on the side toward minus that axis and `high` on the rest.
    /// The openings are in order along the wall.
    void wall(const Box& box, Finish low, Finish high, std::initializer_list<Opening> openings = {});
    /// Turns an outline, given from the bottom up, about the vertical through `base`. `ribs` flutes it.
    void turn(const Vec3& base, std::span<const Ring> outline, Finish finish, int ribs = 0);
    void sphere(const Vec3& center, float radius, Finish finish);

private:
    void face(const Box& box, int axis, int side, Finish finish);

    std::vector<float> texture_metres_;  ///< By image.
    std::vector<float> finish_metres_;
};

}  // namespace libprobe::example
