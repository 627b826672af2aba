#include "lightmaps/texel_site.hpp"

#include "atlas/side.hpp"

namespace libprobe::bake {

/// Light from one direction is exactly linear in the normal, as long as it stays in front: E(m) = E m . w / n . w.
/// That gives the slopes along the surface. The one along the normal n says how much a surface loses by tilting either
/// way, which is nothing in even light, where it gains at one horizon what it loses at the other. Over such light the
/// mean of n . w is 2 / 3, so 3 n . w - 2 is right for that, and for light from above.
const Basis directional_basis{[](const Vector3& direction, const Vector3& normal, bool is_point) {
    constexpr float least_cosine = 0.05f;  // Keeps the variance finite at the horizon.
    const float cosine = direction.dot(normal);
    const Vector3 slope =
        (direction - cosine * normal) / std::max(cosine, least_cosine) + normal * (is_point ? 1 : 3 * cosine - 2);
    return Eigen::Vector4f(1, slope.x(), slope.y(), slope.z());
}};

TexelOrigins::TexelOrigins(const Geometry& geometry, const Atlas& atlas, const Texel& texel) : radius_(texel.radius) {
    if (radius_ > 0) {
        origins_[count_++] = {to_eigen(texel.position), to_eigen(texel.normal)};
        return;
    }
    const Side side(geometry, atlas.charts[texel.chart].instance, atlas.charts[texel.chart].is_back);
    for (; count_ < origins_.size() && texel.sites[count_].weight > 0; ++count_) {
        const auto [triangle, u, v, weight] = texel.sites[count_];
        const SidePoint point = side.at(triangle, u, v);
        auto [normal, bulge, is_turned_up] = side.shading(triangle, u, v, point.normal);
        const bool is_flat = normal.dot(point.normal) > 0.99999f;
        if (const float length = bulge.norm(); !is_flat && length > 0) {
            if (const auto hit = geometry.intersect({point.position, bulge / length, 2 * length}, Surfaces::solid))
                bulge *= hit->distance / 2 / length;
        }
        if (is_turned_up) bulge = -2 * point.tolerance * point.normal;
        origins_[count_] = {point.position, normal, point.normal,
                            is_flat ? point.position : Vector3(point.position + bulge), weight};
    }
}

}  // namespace libprobe::bake
