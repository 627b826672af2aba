#include "space/facets.hpp"

#include "math/sampler.hpp"
#include "math/sampling.hpp"

namespace libprobe::bake {
namespace {

constexpr std::size_t most_facets = 1 << 16;
/// Square metres, past which a triangle's appeal grows as the logarithm of its area.
constexpr float plain_area = 16;

/// A triangle that has been cut by up to six planes. In doubles, since it may be a million times the size of the box.
struct Outline {
    std::array<Eigen::Vector3d, 12> points;
    std::size_t size = 0;

    /// The part where `sign` times the coordinate along `axis` is at most `sign` times `limit`.
    [[nodiscard]] Outline cut(int axis, double sign, double limit) const {
        Outline kept;
        for (std::size_t i = 0; i < size && kept.size + 2 <= points.size(); ++i) {
            const Eigen::Vector3d &from = points[i], &to = points[(i + 1) % size];
            const double a = sign * (from[axis] - limit), b = sign * (to[axis] - limit);
            if (a <= 0) kept.points[kept.size++] = from;
            if ((a <= 0) != (b <= 0)) kept.points[kept.size++] = from + (to - from) * (a / (a - b));
        }
        return kept;
    }
};

}  // namespace

Vector3 area_vector(const Geometry& geometry, std::uint32_t instance, const std::array<Vector3, 3>& corners) {
    return (corners[1] - corners[0]).cross(corners[2] - corners[0]) * (geometry.is_mirrored(instance) ? -0.5f : 0.5f);
}

void Facets::add(const std::array<Vector3, 3>& corners, const Vector3& normal, const Bounds& box, float count) {
    const auto add_piece = [&](const Vector3& a, const Vector3& b, const Vector3& c) {
        const float area = (b - a).cross(c - a).norm() / 2;
        if (!std::isnormal(area)) return;
        const float appeal = area > plain_area ? plain_area * (1 + std::log(area / plain_area)) : area;
        keep({{a, b, c}, normal, count * area, count * appeal, 1 - unit_float(mix_seed(0, added_++))});
    };
    if (std::ranges::all_of(corners, [&](const Vector3& corner) { return box.contains(corner); }))
        return add_piece(corners[0], corners[1], corners[2]);
    Outline polygon;
    for (const Vector3& corner : corners) polygon.points[polygon.size++] = corner.cast<double>();
    for (int axis = 0; axis < 3; ++axis) polygon = polygon.cut(axis, -1, box.min()[axis]).cut(axis, 1, box.max()[axis]);
    for (std::size_t i = 2; i < polygon.size; ++i)
        add_piece(polygon.points[0].cast<float>(), polygon.points[i - 1].cast<float>(),
                  polygon.points[i].cast<float>());
}

/// Priority sampling: a facet below the threshold is kept by chance, and then counts as much as the threshold.
void Facets::keep(const Facet& facet) {
    if (facet.appeal < facet.luck * threshold_) return;
    facets_.push_back(facet);
    if (facets_.size() < most_facets) return;
    const auto priority = [](const Facet& f) { return f.appeal / f.luck; };
    std::ranges::stable_sort(facets_, std::greater{}, priority);
    threshold_ = priority(facets_[most_facets / 2]);
    facets_.resize(most_facets / 2);
}

void Facets::finish() {
    double sum = 0;
    cumulative_.reserve(facets_.size());
    for (const Facet& facet : facets_) cumulative_.push_back(sum += std::max(facet.appeal, threshold_));
}

Facets::Draw Facets::draw(float choice, const Vector2& u) const {
    const auto chosen = std::upper_bound(cumulative_.begin(), cumulative_.end() - 1, choice * cumulative_.back());
    const Facet& facet = facets_[chosen - cumulative_.begin()];
    const auto& [a, b, c] = facet.corners;
    const Vector2 place = sample_triangle(u);
    return {a + (b - a) * place.x() + (c - a) * place.y(), facet.normal, appeal() * (facet.area / facet.appeal)};
}

}  // namespace libprobe::bake
