#include "diagnosis/examination.hpp"
#include "space/light_search.hpp"
#include "space/standing.hpp"
#include "space/survey.hpp"

namespace libprobe::bake {
namespace {

/// Beside or below the level by more than a step, or higher above it than anything jumps or flies.
bool is_off_level(const Bounds& volume, Bounds level) {
    constexpr float step = 1, least_airspace = 10;
    level.max().y() += std::max(least_airspace, level.sizes().maxCoeff() / 4);
    return level.exteriorDistance(volume) > step;
}

struct VolumeCensus {
    static constexpr std::uint32_t points = 64;
    std::uint32_t buried = 0, outside = 0;
    std::vector<std::uint32_t> covers;  ///< The instance above each buried point.
};

VolumeCensus take_census(const Space& space, const Bounds& volume) {
    VolumeCensus census;
    for (std::uint32_t i = 0; i < VolumeCensus::points; ++i) {
        const Survey survey(space, point_within(volume, i));
        const auto above = space.geometry.intersect({survey.point(), Vector3::UnitY()}, Surfaces::solid);
        const bool is_under_floor = above && above->normal.y() > 0;
        // Survey leaves a large double-sided solid in doubt, where a warning need not.
        const bool is_in_block = survey.back_faces() > 0.5f &&
                                 !walks_find_light(space, survey.point(), {.steps = 128, .targets = space.lamps});
        if (above && (survey.behind_scenery() ? is_under_floor && !has_floor(space.geometry, survey.point())
                                              : is_in_block || survey.buried())) {
            ++census.buried;
            census.covers.push_back(above->id.instance);
        } else if (survey.behind_scenery()) {
            ++census.outside;
        }
    }
    return census;
}

}  // namespace

void warn_of_stray_volumes(const Examination& level, Report& report) {
    const Bounds& bounds = level.geometry.bounds();
    for (std::size_t i = 0; i < level.plan.volumes.size() && !level.plan.is_fitted; ++i) {
        const Grid& grid = level.plan.volumes[i].grid;
        const Bounds box = to_eigen(grid.bounds);
        const Culprit volume = volume_culprit(level.plan, i);
        const auto warn_astray = [&](const std::string& evidence) {
            warn(report, "stray-volume", volume.subject,
                 "{}, from {} to {}, misses the level, which reaches from {} to {}: {}. Move it. Its corners are in "
                 "metres, in world space, with +Y up.",
                 volume.label, point_text(box.min()), point_text(box.max()), point_text(bounds.min()),
                 point_text(bounds.max()), evidence);
        };
        if (is_off_level(box, bounds)) {
            warn_astray(fmt::format("{:.3g} m lie between them", bounds.exteriorDistance(box)));
            continue;
        }
        const Vector3 cell(grid.spacing(0), grid.spacing(1), grid.spacing(2));
        if (const float size = bounds.sizes().maxCoeff();
            box.sizes().maxCoeff() > 10 * size && cell.maxCoeff() > size) {
            warn_astray(fmt::format("its probes are {:.3g} m apart", cell.maxCoeff()));
            continue;
        }
        // A box around the whole level holds all that there is to light, and cannot help what else.
        const bool holds_level = Bounds(box.min() - cell, box.max() + cell).contains(bounds) && bounds.sizes().y() > 0;
        VolumeCensus census = take_census(level.space.at_scale_of(grid), box);
        constexpr float points = VolumeCensus::points, most = 0.6f, nearly_all = 0.75f;
        if (census.buried > (holds_level ? nearly_all : most) * points) {
            std::ranges::sort(census.covers);
            warn(report, "buried-volume", volume.subject,
                 "{:.0f}% of {} is inside solids or under the ground, such as {}. Move it into the space where "
                 "characters go, or turn the faces of a room inward.",
                 100 * census.buried / points, volume.label, level.node(census.covers[census.covers.size() / 2]).label);
        } else if (!holds_level && census.buried + census.outside == VolumeCensus::points) {
            warn_astray("all of it is behind the level's walls");
        }
    }
}

}  // namespace libprobe::bake
