#include "atlas/grading.hpp"

namespace libprobe::bake {
namespace {

/// A part keeps this many of its texels across itself, and between itself and anything else.
constexpr float texels_of_distance = least_graded_extent / 2;
/// It is not cut further once it has no more than this across.
constexpr float texels_of_part = 128;
/// No texel grows past this share of the level, so that one of usual size has them all alike.
constexpr float largest_texel_share = 1.0f / 256;

class Grader {
public:
    Grader(const Space& space, const std::vector<bool>& is_structure, const Side& side, float texel_size)
        : space_(space), is_structure_(is_structure), side_(side), texel_size_(texel_size) {}

    void grade(Chart chart, std::vector<GradedChart>& parts) {
        const float extent = chart.bounds().sizes().maxCoeff(), coarseness = coarseness_of(chart, extent);
        if (extent <= texels_of_part * coarseness || 2 * coarseness > coarsest_) {
            check_texel_count(texels_ += chart.area() / coarseness / coarseness);
            parts.push_back({std::move(chart), coarseness});
            return;
        }
        const std::size_t first = parts.size();
        for (Chart& half : halve_chart(chart)) {
            if (!half.polygons.empty()) grade(std::move(half), parts);
        }
        if (parts.size() != first + 2 || parts[first].coarseness != parts.back().coarseness) return;
        parts.pop_back();
        parts.back().chart = std::move(chart);
    }

private:
    /// A power of two.
    [[nodiscard]] float coarseness_of(const Chart& chart, float extent) const {
        Bounds box;
        Vector3 normal = Vector3::Zero();
        for (const Polygon& polygon : chart.polygons) {
            const auto outline = chart.outline(polygon);
            for (const ChartPoint& corner : outline) box.extend(side_.position(polygon, corner));
            normal += std::abs(signed_area(outline)) * side_.at(polygon, outline[0]).normal;
        }
        normal.normalize();
        const Vector3 on_surface = side_.at(chart.polygons[0], chart.corners[0]).position;
        float coarseness = 1;
        while (2 * coarseness <= std::min(coarsest_, extent / texels_of_distance) &&
               !is_near_structure(box, on_surface, normal, 2 * coarseness * texels_of_distance * texel_size_))
            coarseness *= 2;
        return coarseness;
    }

    /// A lamp, or a surface in front that does not just carry this one on.
    [[nodiscard]] bool is_near_structure(const Bounds& box, const Vector3& on_surface, const Vector3& normal,
                                         float distance) const {
        if (std::ranges::any_of(space_.lamps,
                                [&](const Vec3& lamp) { return box.exteriorDistance(to_eigen(lamp)) < distance; }))
            return true;
        const float radius = box.diagonal().norm() / 2 + distance;
        return space_.geometry.any_triangle(box.center(), radius, [&](TriangleId id) {
            if (!is_structure_[id.instance]) return false;
            const auto [a, b, c] = space_.geometry.corners(id);
            const Vector3 front =
                (b - a).cross(c - a).stableNormalized() * (space_.geometry.is_mirrored(id.instance) ? -1 : 1);
            const float height =
                std::max({normal.dot(a - on_surface), normal.dot(b - on_surface), normal.dot(c - on_surface)});
            const bool is_level = std::abs(front.dot(normal)) > 0.8f && height < box.exteriorDistance(a) + radius / 4;
            return height > texel_size_ / 8 && !is_level && std::abs(front.dot(a - box.center())) < radius &&
                   box.exteriorDistance(Bounds(a).extend(b).extend(c)) < distance;
        });
    }

    const Space& space_;
    const std::vector<bool>& is_structure_;
    const Side& side_;
    float texel_size_;
    float coarsest_ = largest_texel_share * space_.geometry.bounds().sizes().maxCoeff() / texel_size_;
    double texels_ = 0;
};

}  // namespace

std::vector<bool> find_structure(const Scene& scene, const Objects& objects) {
    constexpr float narrowest = 8;  // Texels.
    const float texel_size = objects.texel_size;
    std::vector<Bounds> boxes(scene.meshes.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        for (const Vec3& position : scene.meshes[i].positions) boxes[i].extend(to_eigen(position));
    }
    const auto wide_sides = [&](std::uint32_t i, float texel) {
        const Vector3 scale = to_eigen(scene.instances[i].transform).linear().colwise().norm();
        return (boxes[scene.instances[i].mesh].sizes().cwiseProduct(scale).array() >= narrowest * texel).count();
    };
    std::vector<bool> is_structure(scene.instances.size());
    // A crown of leaves has no texels, but its shadow needs them. A lawn is wide too, but thin.
    for (const ProbeLit& left : objects.left_to_probes) {
        const bool is_leaves = left.reason == ProbeLit::Reason::foliage || left.reason == ProbeLit::Reason::clutter;
        is_structure[left.instance] =
            scene.instances[left.instance].casts_shadow && wide_sides(left.instance, texel_size) >= (is_leaves ? 3 : 2);
    }
    for (const Object& object : objects.all) {
        for (const std::uint32_t i : object.instances) is_structure[i] = wide_sides(i, object.texel_size) >= 2;
    }
    return is_structure;
}

std::vector<GradedChart> grade_chart(const Space& space, const std::vector<bool>& is_structure, const Side& side,
                                     Chart chart, float texel_size) {
    std::vector<GradedChart> parts;
    Grader(space, is_structure, side, texel_size).grade(std::move(chart), parts);
    return parts;
}

}  // namespace libprobe::bake
