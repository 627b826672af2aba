#include "character.hpp"

namespace libprobe::viewer {
namespace {

/// Coarse, so that flat, Gouraud and per-pixel shading look different.
void append_capsule(bake::Mesh& mesh, const Capsule& capsule) {
    constexpr std::uint32_t sides = 16, cap_rings = 5;
    const Matrix3 frame = frame_around((capsule.to - capsule.from).normalized());
    for (std::uint32_t ring = 0; ring < 2 * cap_rings; ++ring) {
        const bool upper = ring >= cap_rings;
        const float polar = pi / 2 * (upper ? ring - 1 : ring) / (cap_rings - 1);
        const auto first = static_cast<std::uint32_t>(mesh.positions.size());
        for (std::uint32_t side = 0; side < sides; ++side) {
            const float azimuth = 2 * pi * side / sides, across = std::sin(polar);
            const Vector3 normal =
                frame * Vector3(across * std::cos(azimuth), across * std::sin(azimuth), -std::cos(polar));
            mesh.positions.push_back(to_vec3((upper ? capsule.to : capsule.from) + capsule.radius * normal));
            mesh.normals.push_back(to_vec3(normal));
            const std::uint32_t here = first + side, next = first + (side + 1) % sides;
            if (ring > 1) mesh.triangles.push_back({here - sides, next - sides, here});
            if (ring > 0 && ring + 1 < 2 * cap_rings) mesh.triangles.push_back({here, next - sides, next});
        }
    }
}

Vector3 point_along(const std::vector<Vector3>& points, float distance) {
    const auto leg = [&](std::size_t i) -> Vector3 { return points[(i + 1) % points.size()] - points[i]; };
    float total = 0;
    for (std::size_t i = 0; i < points.size(); ++i) total += leg(i).norm();
    if (total > 0) distance -= total * std::floor(distance / total);
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (distance < leg(i).norm()) return points[i] + distance * leg(i).normalized();
        distance -= leg(i).norm();
    }
    return points.front();
}

}  // namespace

std::array<Capsule, 8> Character::capsules() const {
    constexpr float metres_per_cycle = 1.5f;
    const float swing = 0.35f * std::sin(2 * pi * stride / metres_per_cycle);
    const auto limb = [](const Vector3& joint, float outward, float angle, float length, float radius) {
        return Capsule{joint, joint + length * Vector3(outward, -std::cos(angle), std::sin(angle)), radius};
    };
    std::array<Capsule, 8> parts{{
        {{0, 0.52f, 0.01f}, {0, 0.57f, 0.01f}, 0.125f},
        {{0, -0.08f, 0}, {0, 0.17f, 0}, 0.165f},
        {{-0.11f, 0.24f, 0}, {0.11f, 0.24f, 0}, 0.115f},
        {{0, 0.3f, 0}, {0, 0.45f, 0}, 0.05f},
        limb({-0.215f, 0.26f, 0}, -0.13f, swing, 0.55f, 0.055f),
        limb({0.215f, 0.26f, 0}, 0.13f, -swing, 0.55f, 0.055f),
        limb({-0.085f, -0.15f, 0}, -0.03f, -swing, 0.78f, 0.08f),
        limb({0.085f, -0.15f, 0}, 0.03f, swing, 0.78f, 0.08f),
    }};
    const Matrix3 to_world = scale * Eigen::AngleAxisf(heading, Vector3::UnitY()).toRotationMatrix();
    for (Capsule& part : parts) {
        part = {position + to_world * part.from, position + to_world * part.to, scale * part.radius};
    }
    return parts;
}

bake::Mesh Character::mesh() const {
    bake::Mesh mesh;
    for (const Capsule& capsule : capsules()) append_capsule(mesh, capsule);
    return mesh;
}

bake::Material Character::material() const {
    return {.name = "character", .base_color{0.8f, 0.8f, 0.8f}, .metallic = metallic, .roughness = roughness};
}

void place_on_path(Character& character, const std::vector<Vector3>& points, float distance) {
    character.position = point_along(points, distance);
    // A chord turns smoothly at a corner, where the tangent jumps.
    const float reach = 0.4f * character.scale;
    const Vector3 chord = point_along(points, distance + reach) - point_along(points, distance - reach);
    if (!chord.isZero()) character.heading = std::atan2(chord.x(), chord.z());
    character.stride = Character{}.stride + distance / character.scale;
}

}  // namespace libprobe::viewer
