#include "builder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "libprobe/vector_math.hpp"

namespace libprobe::example {

bake::Texture Builder::add_texture(bake::Image image, float metres) {
    scene.images.push_back(std::move(image));
    texture_metres_.push_back(metres);
    return {.image = static_cast<std::uint32_t>(scene.images.size() - 1)};
}

Finish Builder::add_finish(const bake::Material& material, const Vec3& origin) {
    const auto finish = static_cast<Finish>(scene.materials.size());
    scene.materials.push_back(material);
    scene.meshes.push_back({.material = finish});
    scene.instances.push_back({finish, {.translation = origin}, material.name});
    finish_metres_.push_back(material.base_color_texture ? texture_metres_[material.base_color_texture->image] : 1);
    return finish;
}

void Builder::face(const Box& box, int axis, int side, Finish finish) {
    bake::Mesh& mesh = scene.meshes[finish];
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    int across = (axis + 1) % 3, along = (axis + 2) % 3;
    if (side == 0) std::swap(across, along);
    Vec3 normal;
    normal[axis] = side == 0 ? -1 : 1;
    for (int corner = 0; corner < 4; ++corner) {
        Vec3 point = side == 0 ? box.min : box.max;
        point[across] = (corner == 1 || corner == 2 ? box.max : box.min)[across];
        point[along] = (corner >= 2 ? box.max : box.min)[along];
        mesh.positions.push_back(point - scene.instances[finish].transform.translation);
        mesh.normals.push_back(normal);
        const Vec3 tiles = point * (1 / finish_metres_[finish]);
        mesh.uvs[0].push_back({axis == 0 ? tiles.z : tiles.x, axis == 1 ? tiles.z : -tiles.y});
    }
    mesh.triangles.push_back({first, first + 1, first + 2});
    mesh.triangles.push_back({first, first + 2, first + 3});
}

void Builder::box(const Box& box, Finish finish) {
    wall(box, finish, finish);
}

void Builder::wall(const Box& box, Finish low, Finish high, std::initializer_list<Opening> openings) {
    const int thin = box.max.x - box.min.x < box.max.z - box.min.z ? 0 : 2, along = 2 - thin;
    const auto piece = [&](float from, float to, float bottom, float top) {
        if (to <= from || top <= bottom) return;
        Box part = box;
        part.min[along] = from;
        part.max[along] = to;
        part.min.y = bottom;
        part.max.y = top;
        for (int axis = 0; axis < 3; ++axis) {
            face(part, axis, 0, axis == thin ? low : high);
            face(part, axis, 1, high);
        }
    };
    float reached = box.min[along];
    for (const Opening& opening : openings) {
        piece(reached, opening.from, box.min.y, box.max.y);
        piece(opening.from, opening.to, box.min.y, opening.bottom);
        piece(opening.from, opening.to, opening.top, box.max.y);
        reached = opening.to;
    }
    piece(reached, box.max[along], box.min.y, box.max.y);
}

void Builder::turn(const Vec3& base, std::span<const Ring> outline, Finish finish, int ribs) {
    bake::Mesh& mesh = scene.meshes[finish];
    const std::uint32_t sides = ribs > 0 ? 2 * ribs : 32;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const Ring &below = outline[i > 0 ? i - 1 : 0], &above = outline[std::min(i + 1, outline.size() - 1)];
        const float outward = above.height - below.height, upward = below.radius - above.radius;
        const auto first = static_cast<std::uint32_t>(mesh.positions.size());
        for (std::uint32_t side = 0; side < sides; ++side) {
            const float angle = 2 * pi * side / sides, radius = outline[i].radius * (ribs > 0 && side % 2 ? 0.7f : 1);
            const Vec3 point = base + Vec3{radius * std::cos(angle), outline[i].height, radius * std::sin(angle)};
            const Vec3 normal{outward * std::cos(angle), upward, outward * std::sin(angle)};
            mesh.positions.push_back(point - scene.instances[finish].transform.translation);
            mesh.normals.push_back(outline[i].radius > 0 ? normal * (1 / length(normal))
                                                         : Vec3{0, std::copysign(1.0f, upward), 0});
            mesh.uvs[0].push_back({(point.x + point.z) / finish_metres_[finish], point.y / finish_metres_[finish]});
            if (i == 0) continue;
            const std::uint32_t here = first + side, next = first + (side + 1) % sides;
            if (below.radius > 0) mesh.triangles.push_back({here - sides, here, next - sides});
            if (outline[i].radius > 0) mesh.triangles.push_back({here, next, next - sides});
        }
    }
}

void Builder::sphere(const Vec3& center, float radius, Finish finish) {
    constexpr int bands = 16;
    std::vector<Ring> outline{{0, -radius}};
    for (int i = 1; i < bands; ++i) {
        outline.push_back({radius * std::sin(pi * i / bands), -radius * std::cos(pi * i / bands)});
    }
    outline.push_back({0, radius});
    turn(center, outline, finish);
}

}  // namespace libprobe::example
