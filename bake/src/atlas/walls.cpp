// Short rays along the surface find the walls, from the middle of each texel and from the chart's rim, which is all
// that shows of a face that is pushed into a wall. Where the chart goes on in the open just beyond one, the two places
// are a conflict, which a cut along the wall's face resolves.

#include "atlas/walls.hpp"

#include <unordered_set>

#include "atlas/rim.hpp"
#include "space/survey.hpp"
#include "unwrap/chart_grid.hpp"
#include "unwrap/raster.hpp"

namespace libprobe::bake {
namespace {

// In texels.
constexpr float feeler_height = 0.3f, feeler_length = 1.5f;
/// What light gets over or round within this distance is no wall.
constexpr float detour_over = 1, detour_round = 1.5f;

constexpr int most_faces_in_wall = 4;
constexpr std::ptrdiff_t more_than_stray = 2;  ///< Conflicts, for a wall to be cut.
/// Of the conflicts, those whose wall is tried for the next cut.
constexpr std::size_t most_tried_walls = 32;

struct Conflict {
    Vector3 near, far;     ///< On the surface.
    Vector3 face, normal;  ///< The plane of the wall's near face.

    [[nodiscard]] float height(const Vector3& point) const { return normal.dot(point - face); }
    [[nodiscard]] bool parts(const Conflict& other) const {
        return (height(other.near) > 0) != (height(other.far) > 0);
    }
};

class WallFinder {
public:
    WallFinder(const Space& space, const Side& side, const Chart& chart, float reach, const Region* within)
        : space_(space), side_(side), chart_(chart), reach_(reach), within_(within) {}

    std::vector<Conflict> find() && {
        Dicer dicer(1);
        const int columns = cell_of(chart_.bounds().max().x(), 1) + 2,
                  first_column = cell_of(chart_.bounds().min().x(), 1) - 1;
        std::unordered_set<std::int64_t> felt;
        for (const Polygon& polygon : chart_.polygons) {
            dicer.dice(chart_.outline(polygon), INT32_MIN, INT32_MAX,
                       [&](int column, int row, std::span<const ChartPoint> part) {
                           if (felt.insert(std::int64_t{row} * (columns - first_column) + column).second)
                               feel_around(polygon, centroid(part),
                                           std::array<Vector2, 4>{{{-1, 0}, {0, -1}, {1, 0}, {0, 1}}});
                       });
        }
        for (const auto& [polygon, place, inward] : rim_points(chart_)) {
            const Vector2 along(inward.y(), -inward.x());
            feel_around(*polygon, place, std::array<Vector2, 3>{inward, along, -along}, true);
        }
        return std::move(conflicts_);
    }

private:
    struct Feeler {
        SidePoint point;
        Vector3 perch;
        Vector2 flat;
        float texel;  ///< Metres.
        bool is_on_rim;
    };

    void feel_around(const Polygon& polygon, const ChartPoint& from, std::span<const Vector2> ways,
                     bool is_on_rim = false) {
        const PolygonMap map(chart_.outline(polygon));
        const auto step = [&](const Vector2& flat) -> Vector3 {
            return side_.position(polygon, map.at(from.flat() + flat)) - side_.position(polygon, from);
        };
        const Vector3 x = step(Vector2::UnitX()), y = step(Vector2::UnitY());
        const float texel = std::sqrt(x.cross(y).norm());
        if (!std::isnormal(texel) ||
            (within_ != nullptr && !within_->is_near(side_.position(polygon, from), (feeler_length + reach_) * texel)))
            return;
        const SidePoint point = side_.at(polygon, from);
        const Feeler feeler{point, side_.perch(point, feeler_height * texel), from.flat(), texel, is_on_rim};
        for (const Vector2& way : ways) feel(feeler, way, way.x() * x + way.y() * y);
    }

    /// One texel along `flat_step` is `step` in the world.
    void feel(const Feeler& from, const Vector2& flat_step, const Vector3& step) {
        const float unit = step.norm();
        const Vector3 direction = step / unit;
        const auto wall = space_.geometry.intersect({from.perch, direction, feeler_length * unit}, Surfaces::solid);
        if (!wall || std::abs(wall->normal.dot(from.point.normal)) > 0.85f) return;
        const float end = wall->distance + reach_ * unit / std::max(0.6f, std::abs(wall->normal.dot(direction)));
        if (!grid_) grid_.emplace(chart_);

        std::optional<Hit> face = wall;
        float distance = 0;
        for (int faces = 0; face && faces < most_faces_in_wall; ++faces) {
            distance += face->distance + 4 * from.point.tolerance;
            // The second is for a wall that leans.
            for (const float beyond : {rim_inset, 0.5f}) {
                const auto far = open_point(from, from.flat + flat_step * (distance / unit + beyond), *wall,
                                            face->normal.dot(direction) < 0);
                if (!far) continue;
                if ((wall->normal.dot(direction) < 0 && !from.is_on_rim) || !is_buried(from.perch))
                    conflicts_.push_back(
                        {from.point.position, *far, from.perch + direction * wall->distance, wall->normal});
                return;
            }
            face = distance < end ? space_.geometry.intersect(
                                        {from.perch + direction * distance, direction, end - distance}, Surfaces::solid)
                                  : std::nullopt;
        }
    }

    /// The point of the chart at `flat`, if it is in the open and `wall` keeps the light at `from` away from it.
    [[nodiscard]] std::optional<Vector3> open_point(const Feeler& from, const Vector2& flat, const Hit& wall,
                                                    bool is_behind_face) {
        const Polygon* polygon = grid_->polygon_at(flat);
        if (polygon == nullptr) return std::nullopt;
        const SidePoint far = side_.at(*polygon, PolygonMap(chart_.outline(*polygon)).at(flat));
        const Vector3 near_perch = from.perch, far_perch = side_.perch(far, feeler_height * from.texel);
        const auto is_free = [&](const Vector3& aside) {
            return !space_.blocked(near_perch + aside, far_perch + aside) &&
                   !space_.blocked(near_perch, near_perch + aside) && !space_.blocked(far_perch, far_perch + aside);
        };
        const Vector3 round = wall.normal.cross(from.point.normal).normalized() * (detour_round * from.texel);
        if (!space_.blocked(near_perch, far_perch) || is_free(from.point.normal * (detour_over * from.texel)) ||
            is_free(round) || is_free(-round) || (is_behind_face && is_buried(far_perch)))
            return std::nullopt;
        return far.position;
    }

    /// In doubt it is not, since a needless cut does no harm, and a missed one leaves a halo. A search for light takes
    /// hundreds of rays, and one ray tells whether a recent one was of the same space.
    bool is_buried(const Vector3& point) {
        constexpr std::ptrdiff_t remembered = 6;
        const auto end = surveyed_.begin() + std::min(remembered, std::ssize(surveyed_));
        auto known = std::find_if(surveyed_.begin(), end,
                                  [&](const auto& other) { return !space_.blocked(point, other.first); });
        if (known == end) {
            const Survey survey(space_, point);
            known = surveyed_.insert(surveyed_.erase(end, surveyed_.end()),
                                     {point, survey.is_conclusive() && survey.buried()});
        } else if (known->second && !Survey(space_, point).is_conclusive()) {
            known->second = false;
        }
        known->first = point;
        std::rotate(surveyed_.begin(), known, known + 1);
        return surveyed_.front().second;
    }

    const Space& space_;
    const Side& side_;
    const Chart& chart_;
    float reach_;
    const Region* within_;
    std::optional<ChartGrid> grid_;
    std::vector<Conflict> conflicts_;
    std::vector<std::pair<Vector3, bool>> surveyed_;  ///< The latest first.
};

/// The wall that resolves most, and how many.
std::pair<const Conflict*, std::ptrdiff_t> best_wall(std::span<const Conflict> conflicts) {
    std::pair<const Conflict*, std::ptrdiff_t> best;
    for (std::size_t i = 0; i < conflicts.size(); i += 1 + conflicts.size() / most_tried_walls) {
        const auto resolved =
            std::ranges::count_if(conflicts, [&](const Conflict& other) { return conflicts[i].parts(other); });
        if (resolved > best.second) best = {&conflicts[i], resolved};
    }
    return best;
}

std::array<Chart, 2> split_at_wall(const Side& side, const Chart& piece, const Conflict& wall) {
    std::vector<float> heights;
    for (const Polygon& polygon : piece.polygons) {
        const float tolerance = side.at(polygon, {}).tolerance;
        for (const ChartPoint& corner : piece.outline(polygon)) {
            const float height = wall.height(side.position(polygon, corner));
            heights.push_back(std::abs(height) > 2 * tolerance ? height : 0);
        }
    }
    return split_chart(piece, heights);
}

/// Cuts until only stray conflicts are left.
std::vector<Chart> resolve(const Side& side, const Chart& chart, std::vector<Conflict> all) {
    std::vector<Chart> pieces;
    for (std::vector<std::pair<Chart, std::vector<Conflict>>> pending{{chart, std::move(all)}}; !pending.empty();) {
        auto [piece, conflicts] = std::move(pending.back());
        pending.pop_back();
        const auto [wall, resolved] = best_wall(conflicts);
        if (wall == nullptr || resolved < more_than_stray) {
            pieces.push_back(std::move(piece));
            continue;
        }
        std::array<std::vector<Conflict>, 2> rest;
        for (const Conflict& conflict : conflicts) {
            if (!wall->parts(conflict)) rest[wall->height(conflict.near) > 0 ? 1 : 0].push_back(conflict);
        }
        for (int above = 0; Chart & half : split_at_wall(side, piece, *wall)) {
            if (!half.polygons.empty()) pending.emplace_back(std::move(half), std::move(rest[above]));
            ++above;
        }
    }
    return pieces;
}

}  // namespace

std::vector<Chart> cut_along_walls(const Space& space, const Side& side, const Chart& chart, float reach,
                                   const Region* within) {
    std::vector<Conflict> conflicts = WallFinder(space, side, chart, reach, within).find();
    if (best_wall(conflicts).second < more_than_stray) return {};

    // Along a curved wall, two cuts may resolve the conflicts of the face between them, and yet leave a wedge beyond
    // it.
    std::vector<Chart> pieces;
    for (const Chart& piece : resolve(side, chart, std::move(conflicts)))
        std::ranges::move(resolve(side, piece, WallFinder(space, side, piece, reach, within).find()),
                          std::back_inserter(pieces));
    return pieces;
}

}  // namespace libprobe::bake
