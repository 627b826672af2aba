#include "atlas/side.hpp"

namespace libprobe::bake {

Side::Side(const Geometry& geometry, std::uint32_t instance, bool is_back)
    : geometry_(geometry),
      mesh_(geometry.scene().meshes[geometry.scene().instances[instance].mesh]),
      instance_(instance),
      facing_(geometry.is_mirrored(instance) != is_back ? -1 : 1) {
    Eigen::Matrix3f axes = to_eigen(geometry.scene().instances[instance].transform).linear();
    axes /= axes.cwiseAbs().maxCoeff();
    for (int k = 0; k < 3; ++k) normal_to_world_.col(k) = axes.col((k + 1) % 3).cross(axes.col((k + 2) % 3));
    if (geometry.is_mirrored(instance)) normal_to_world_ *= -1;
    // Engines change the level once what it leaves out is a small part of the whole.
    constexpr float most_left_out = 0.1f;
    if (geometry.scene().instances[instance].lod > 0 && !is_back)
        lift_ = most_left_out * geometry.bounds(instance).diagonal().norm();
}

SidePoint Side::at(std::uint32_t triangle, float u, float v) const {
    constexpr int most_layers = 4;
    SidePoint point = on_surface(triangle, u, v);
    const std::vector<Instance>& instances = geometry_.scene().instances;
    for (int layer = 0; layer < most_layers && lift_ > 0; ++layer) {
        const auto hit = geometry_.intersect({point.position, point.normal, lift_}, Surfaces::all);
        if (!hit || hit->normal.dot(point.normal) < 0 ||
            instances[hit->id.instance].lod_group != instances[instance_].lod_group)
            break;
        point.position += point.normal * (hit->distance + 4 * point.tolerance);
    }
    return point;
}

SidePoint Side::on_surface(std::uint32_t triangle, float u, float v) const {
    const auto [corners, uvs, tolerance] = geometry_.triangle({instance_, triangle});
    const Vector3 e1 = corners[1] - corners[0], e2 = corners[2] - corners[0];
    const Eigen::Vector3d area = facing_ * e1.cast<double>().cross(e2.cast<double>());
    const Vector3 normal = area.isZero(0) ? Vector3::UnitY() : Vector3(area.normalized().cast<float>());
    return {corners[0] + (u * e1 + v * e2 + tolerance * normal), normal, tolerance};
}

Vector3 Side::position(const Polygon& polygon, const ChartPoint& point) const {
    const auto [a, b, c] = geometry_.corners({instance_, polygon.triangle});
    return (1 - point.u - point.v) * a + point.u * b + point.v * c;
}

/// The bulge is that of Hanika, "Hacking the Shadow Terminator", 2021.
Side::Shading Side::shading(std::uint32_t triangle, float u, float v, const Vector3& face_normal) const {
    if (mesh_.normals.empty()) return {face_normal, Vector3::Zero()};
    const std::array<Vector3, 3> corners = geometry_.corners({instance_, triangle});
    const Vector3 weights(1 - u - v, u, v), inside = u * (corners[1] - corners[0]) + v * (corners[2] - corners[0]);
    Shading smooth{Vector3::Zero(), Vector3::Zero()};
    for (int k = 0; k < 3; ++k) {
        const Vector3 normal = (normal_to_world_ * to_eigen(mesh_.normals[mesh_.triangles[triangle][k]])).normalized();
        smooth.normal += weights[k] * normal;
        const Vector3 outward = normal.dot(face_normal) < 0 ? Vector3(-normal) : normal;
        smooth.bulge += weights[k] * std::max(0.0f, (corners[k] - corners[0] - inside).dot(outward)) * outward;
    }
    if (!std::isnormal(smooth.normal.squaredNorm())) return {face_normal, Vector3::Zero()};
    smooth.normal.normalize();
    // Such a normal tells nothing of the sides of its face, and the least lean would turn it to the ground.
    const float facing = smooth.normal.dot(face_normal);
    if (smooth.normal.y() > 0.9f && std::abs(facing) < 0.7f) {
        smooth.is_turned_up = !geometry_.is_solid({instance_, triangle});
    } else if (facing < 0) {
        smooth.normal *= -1;
    }
    return smooth;
}

Vector3 Side::perch(const SidePoint& point, float height) const {
    const auto hit = geometry_.intersect({point.position, point.normal, 2 * height}, Surfaces::solid);
    return point.position + point.normal * (hit ? hit->distance / 2 : height);
}

}  // namespace libprobe::bake
