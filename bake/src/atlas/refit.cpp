#include "atlas/refit.hpp"

#include "atlas/exposure.hpp"
#include "atlas/walls.hpp"

namespace libprobe::bake {
namespace {

Chart scaled_chart(Chart chart, float factor) {
    chart.transform([&](const Vector2& point) -> Vector2 { return point * factor; });
    return chart;
}

Bounds world_bounds(const Side& side, const Chart& chart) {
    Bounds bounds;
    for (const Polygon& polygon : chart.polygons) {
        for (const ChartPoint& corner : chart.outline(polygon)) bounds.extend(side.position(polygon, corner));
    }
    return bounds;
}

}  // namespace

ChartRefitter::ChartRefitter(const Space& space, const Atlas& atlas, const Reshaping& change)
    : space_(space),
      before_{change.before, space.lamps, space.unit, space.baked_lamps, space.has_emitters},
      atlas_(atlas),
      change_(change),
      is_structure_(
          find_structure(space.geometry.scene(), {atlas.texel_size, atlas.objects, {}, atlas.left_to_probes})),
      is_new_structure_(is_structure_) {
    for (std::size_t i = 0; i < is_structure_.size(); ++i)
        is_new_structure_[i] = is_structure_[i] && change.is_changed[i];
}

float ChartRefitter::reach_of(const LaidChart& laid, float texel_size) const {
    const bool may_be_graded = atlas_.is_graded && laid.coarseness > 1;
    return (may_be_graded ? least_graded_extent : 2 * atlas_.wall_reach) * laid.coarseness * texel_size;
}

bool ChartRefitter::has_come_to_light(const Subject& subject, const Chart& whole, bool is_back) const {
    const auto is_seen = [&](const Space& space, std::uint32_t instance) {
        const Side side(space.geometry, instance, is_back);
        return is_exposed(space, side, whole, subject.texel_size) &&
               (!subject.laid.is_back || is_reached_by_light(space, side, whole, subject.texel_size));
    };
    return is_seen(space_, subject.instance) && !is_seen(before_, subject.old_instance);
}

std::vector<GradedChart> ChartRefitter::regrade(const Subject& subject, const Chart& whole, bool is_touched) const {
    const LaidChart& laid = subject.laid;
    const Side side(space_.geometry, subject.instance, laid.is_back);
    const bool is_graded = atlas_.is_graded && !space_.geometry.scene().instances[subject.instance].texel_size &&
                           whole.bounds().sizes().maxCoeff() >= least_graded_extent;
    if (is_touched && has_come_to_light(subject, whole, laid.is_back))
        return is_graded ? grade_chart(space_, is_structure_, side, whole, subject.texel_size)
                         : std::vector<GradedChart>{{whole}};
    if (!is_graded) return {};

    // A lamp touches no mesh, and so moves no texels.
    const std::vector<bool>& structure = change_.is_changed[subject.instance] ? is_structure_ : is_new_structure_;
    const Space unlit{space_.geometry, {}};
    const std::vector<GradedChart> alone =
        grade_chart(unlit, std::vector<bool>(structure.size()), side, whole, subject.texel_size);
    std::vector<GradedChart> parts = grade_chart(unlit, structure, side, whole, subject.texel_size);
    const auto finest = [](const std::vector<GradedChart>& some) {
        return std::ranges::min_element(some, {}, &GradedChart::coarseness)->coarseness;
    };
    if (finest(parts) >= std::min(laid.coarseness, finest(alone)) ||
        !is_exposed(space_, side, whole, subject.texel_size) ||
        (laid.is_back && !is_reached_by_light(space_, side, whole, subject.texel_size)))
        return {};
    for (GradedChart& part : parts) part.coarseness = std::min(part.coarseness, laid.coarseness);
    return parts;
}

void ChartRefitter::add_cut(const Subject& subject, const GradedChart& part, bool is_back,
                            std::vector<LaidChart>& charts) const {
    const Chart own = scaled_chart(part.chart, 1 / part.coarseness);
    std::vector<Chart> pieces =
        cut_along_walls(space_, Side(space_.geometry, subject.instance, is_back), own, atlas_.wall_reach);
    if (pieces.empty()) pieces.push_back(own);
    const Piece::Label label{.part = subject.laid.part, .is_back = is_back ? 1U : 0U, .coarseness = part.coarseness};
    for (Chart& piece : pieces)
        lay_chart(scaled_chart(std::move(piece), part.coarseness), label, atlas_.gutter, atlas_.side, charts);
}

Refit ChartRefitter::refit(const Subject& subject) const {
    const LaidChart& laid = subject.laid;
    const Side side(space_.geometry, subject.instance, laid.is_back);
    const Bounds bounds = world_bounds(side, laid.chart);
    if (!change_.region.intersects(grown(bounds, reach_of(laid, subject.texel_size)))) return {};
    const bool is_touched =
        change_.region.intersects(grown(bounds, 2 * atlas_.wall_reach * laid.coarseness * subject.texel_size));
    const Chart whole = scaled_chart(laid.chart, laid.coarseness);

    Refit refit;
    if (is_touched && subject.lacks_back && has_come_to_light(subject, whole, true))
        add_cut(subject, {whole, laid.coarseness}, true, refit.added);
    std::vector<GradedChart> parts =
        laid.coarseness > 1 ? regrade(subject, whole, is_touched) : std::vector<GradedChart>();
    if (parts.empty() && is_touched) {
        // The first cuts may have left a few stray conflicts, which are no reason to move texels now.
        const auto cuts = [&](const Space& space, const Side& on) {
            return cut_along_walls(space, on, laid.chart, atlas_.wall_reach, &change_.region).size();
        };
        const std::size_t needed = cuts(space_, side);
        if (needed > 0 && needed > cuts(before_, Side(before_.geometry, subject.old_instance, laid.is_back)))
            parts.push_back({whole, laid.coarseness});
    }
    refit.keeps_chart = parts.empty();
    for (const GradedChart& part : parts) add_cut(subject, part, laid.is_back, refit.added);
    return refit;
}

}  // namespace libprobe::bake
