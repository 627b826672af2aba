#include "lightmaps/seams.hpp"

#include "atlas/side.hpp"
#include "unwrap/raster.hpp"

namespace libprobe::bake {
namespace {

// In texels. Both charts find a seam, so its points are twice as close as this.
constexpr float seam_spacing = 0.5f;
constexpr float widest_gap = 0.03f, highest_step = 0.08f;
constexpr float least_seam_cosine = 0.995f;

/// Light that differs by more across a seam is the edge of a shadow, or of a place that is hidden.
constexpr float most_seam_contrast = 2;
constexpr float gutter_give = 6;     ///< Beside that of a baked texel.
constexpr float seam_give = 0.003f;  ///< The same for the step that is left.
constexpr int stitching_sweeps = 24;

/// Finds the texels of a point that a ray has met.
class ChartFinder {
public:
    ChartFinder(const Scene& scene, const Atlas& atlas)
        : atlas_(atlas), homes_(scene.instances.size()), entries_(atlas.layouts.size()) {
        for (std::uint32_t i = 0; i < atlas.layouts.size(); ++i) {
            const Layout& layout = atlas.layouts[i];
            for (const std::uint32_t object : layout.objects) {
                for (std::uint32_t part = 0; const std::uint32_t instance : atlas.objects[object].instances)
                    homes_[instance] = {i, part++, atlas.first_charts[object]};
            }
            for (std::uint32_t chart = 0; chart < layout.charts.size(); ++chart) {
                const LaidChart& laid = layout.charts[chart];
                for (std::uint32_t k = 0; k < laid.chart.polygons.size(); ++k)
                    entries_[i].push_back({key(laid.part, laid.is_back, laid.chart.polygons[k].triangle), chart, k});
            }
            std::ranges::sort(entries_[i]);
        }
    }

    /// The polygon that holds `hit`, and its chart.
    [[nodiscard]] std::pair<const PlacedChart*, const Polygon*> find(const Hit& hit, bool is_back) const {
        const std::optional<Home>& home = homes_[hit.id.instance];
        if (!home) return {};
        std::pair<const PlacedChart*, const Polygon*> best;
        float deepest = -infinity;
        for (const Entry& entry : std::ranges::equal_range(
                 entries_[home->layout], key(home->part, is_back, hit.id.triangle), {}, &Entry::key)) {
            const PlacedChart& placed = atlas_.charts[home->first_chart + entry.chart];
            const Polygon& polygon = placed.chart->polygons[entry.polygon];
            float depth = infinity;
            for (const ChartPoint* from = &placed.chart->outline(polygon).back();
                 const ChartPoint& to : placed.chart->outline(polygon)) {
                const Vector2 edge(to.u - from->u, to.v - from->v);
                if (!edge.isZero(0)) depth = std::min(depth, cross(edge.normalized(), {hit.u - to.u, hit.v - to.v}));
                from = &to;
            }
            if (depth > deepest) deepest = depth, best = {&placed, &polygon};
        }
        return best;
    }

private:
    struct Home {
        std::uint32_t layout, part, first_chart;
    };
    struct Entry {
        std::uint64_t key;
        std::uint32_t chart, polygon;

        auto operator<=>(const Entry&) const = default;
    };

    static std::uint64_t key(std::uint64_t part, bool is_back, std::uint32_t triangle) {
        return part << 33 | std::uint64_t{is_back} << 32 | triangle;
    }

    const Atlas& atlas_;
    std::vector<std::optional<Home>> homes_;
    std::vector<std::vector<Entry>> entries_;
};

/// The weights of the second and third corners at the point of a triangle's plane that is nearest to `point`.
Vector2 weights_at(const std::array<Vector3, 3>& corners, const Vector3& point) {
    const Eigen::Vector3d a = (corners[1] - corners[0]).cast<double>(), b = (corners[2] - corners[0]).cast<double>();
    const Eigen::Vector3d to = (point - corners[0]).cast<double>(), normal = a.cross(b);
    return (Eigen::Vector2d(to.cross(b).dot(normal), a.cross(to).dot(normal)) / normal.squaredNorm()).cast<float>();
}

void add_seams(const Space& space, const ChartFinder& finder, const PlacedChart& placed, const Canvas& canvas,
               std::vector<Seam>& seams) {
    const Side side(space.geometry, placed.instance, placed.is_back);
    const std::vector<Instance>& instances = space.geometry.scene().instances;
    const std::uint32_t lod = instances[placed.instance].lod;
    float ahead = seam_spacing / 2;  // Carried from edge to edge, since they may be far shorter.
    for (const auto& [ends, index, corner] : border_of(*placed.chart)) {
        const Polygon& polygon = placed.chart->polygons[index];
        const auto outline = placed.chart->outline(polygon);
        const ChartPoint &from = outline[corner], &to = outline[(corner + 1) % outline.size()];
        const float length = (to.flat() - from.flat()).norm();
        const Vector3 along = side.position(polygon, to) - side.position(polygon, from);
        const Vector3 away = side.position(polygon, from) - side.position(polygon, centroid(outline));
        const float texel = along.norm() / length;
        while (ahead < length) {
            const ChartPoint at = from.toward(to, ahead / length);
            ahead += seam_spacing;
            const Vector2 here = placed.offset + at.flat();
            if (canvas.keeps(canvas.index(cell_of(here.x(), 1), cell_of(here.y(), 1)))) continue;
            const SidePoint point = side.on_surface(polygon.triangle, at.u, at.v);
            const Vector3 up = side.shading(polygon.triangle, at.u, at.v, point.normal).normal;
            const float gap = widest_gap * texel + 4 * point.tolerance,
                        step = highest_step * texel + 4 * point.tolerance;
            const Vector3 out = along.cross(up).normalized() * std::copysign(gap, along.cross(point.normal).dot(away));
            const Vector3 above = point.position + up * step;
            if (!out.allFinite() || (lod == 0 && space.blocked(above - out, above + out))) continue;
            const auto hit =
                space.geometry.intersect({above + out, -up, 2 * step}, lod == 0 ? Surfaces::shown : Surfaces::coarse);
            if (!hit || instances[hit->id.instance].lod != lod) continue;
            const bool is_back = hit->normal.dot(up) < 0;
            const auto [other, other_polygon] = finder.find(*hit, is_back);
            if (other == nullptr) continue;
            const Vector2 weights = weights_at(space.geometry.corners(hit->id), point.position);
            const Vector3 other_up =
                Side(space.geometry, other->instance, is_back)
                    .shading(hit->id.triangle, weights.x(), weights.y(), is_back ? -hit->normal : hit->normal)
                    .normal;
            const PolygonMap map(other->chart->outline(*other_polygon));
            const Vector2 landed = map.flat(hit->u, hit->v), shift = map.flat(weights.x(), weights.y()) - landed;
            if (!(other_up.dot(up) > least_seam_cosine) || !shift.allFinite()) continue;
            // The gutter allows a small step back from where the ray landed, however stretched the other chart is.
            const Vector2 there = other->offset + landed + shift.cwiseMax(-0.25f).cwiseMin(0.25f);
            if (other != &placed || (here - there).norm() > 1)
                seams.push_back({{{{placed.page, here.x(), here.y()}, {other->page, there.x(), there.y()}}}});
        }
        ahead -= length;
    }
}

/// A seam as the eight texels that its two reads take.
struct Stitch {
    std::array<float*, 8> texels;
    std::array<float, 8> weights;  ///< Those of the second read are negative.
    std::array<float, 8> moves;    ///< Of each texel, for a step that is closed.
    float stiffness;               ///< The part of a step that they close, the rest being left.
};

}  // namespace

std::vector<Seam> find_seams(const Space& space, const Atlas& atlas, std::span<const std::uint32_t> charts,
                             std::span<const Canvas> canvases, Scheduler& scheduler) {
    constexpr std::size_t charts_per_task = 64;
    if (charts.empty()) return {};
    const ChartFinder finder(space.geometry.scene(), atlas);
    std::vector<std::vector<Seam>> lists;
    scheduler.run(list_stage("stitching seams", lists, (charts.size() + charts_per_task - 1) / charts_per_task,
                             [&](std::size_t task) {
                                 std::vector<Seam> seams;
                                 for (std::size_t i = task * charts_per_task;
                                      i < std::min(charts.size(), (task + 1) * charts_per_task); ++i) {
                                     const PlacedChart& placed = atlas.charts[charts[i]];
                                     add_seams(space, finder, placed, canvases[placed.page], seams);
                                 }
                                 return seams;
                             }));
    std::vector<Seam> seams;
    for (const std::vector<Seam>& list : lists) seams.insert(seams.end(), list.begin(), list.end());
    return seams;
}

/// The least squares of the steps and of the texels' changes, each relative to its own light. Sweeps close one seam
/// after another, which is coordinate ascent on the dual problem, and needs no matrix.
void stitch(std::span<const Seam> seams, std::span<const std::vector<bool>> is_baked, std::span<Canvas> canvases) {
    std::vector<Stitch> stitches;
    for (const Seam& seam : seams) {
        Stitch made{};
        std::array<float, 2> reads{};
        for (int k = 0; k < 8; ++k) {
            const auto [page, x, y] = seam.ends[k / 4];
            Canvas& canvas = canvases[page];
            const int column = cell_of(x - 0.5f, 1) + k % 2, row = cell_of(y - 0.5f, 1) + k / 2 % 2;
            const int texel =
                canvas.index(std::clamp(column, 0, canvas.width - 1), std::clamp(row, 0, canvas.height - 1));
            const float weight = (1 - std::abs(x - 0.5f - column)) * (1 - std::abs(y - 0.5f - row));
            made.texels[k] = &canvas.values(0, texel);
            made.weights[k] = k < 4 ? weight : -weight;
            made.moves[k] = canvas.lux(texel).sum();
            reads[k / 4] += weight * made.moves[k];
            if (!is_baked[page][texel]) made.moves[k] *= std::sqrt(gutter_give);
            if (canvas.keeps(texel)) made.moves[k] = 0;
        }
        const auto [dimmer, brighter] = std::ranges::minmax(reads);
        if (!(dimmer > 0 && brighter < most_seam_contrast * dimmer)) continue;
        float give = 0;
        for (int k = 0; k < 8; ++k) {
            made.moves[k] = made.weights[k] * (made.moves[k] / brighter) * (made.moves[k] / brighter);
            give += made.weights[k] * made.moves[k];
        }
        if (!(give > 0)) continue;
        for (float& move : made.moves) move /= give;
        // A large step is detail that the two charts cannot both show, and closing it would spoil the texels around.
        const float step = 1 - dimmer / brighter;
        made.stiffness = give / (give + seam_give + 4 * step * step * step);
        stitches.push_back(made);
    }
    if (stitches.empty()) return;

    std::vector<Color> left(stitches.size());  // The step that each seam may keep.
    for (Eigen::Index row = 0; row < canvases[0].values.rows(); row += 3) {
        std::ranges::fill(left, Color::Zero());
        for (int sweep = 0; sweep < stitching_sweeps; ++sweep) {
            for (std::size_t i = 0; i < stitches.size(); ++i) {
                const auto& [texels, weights, moves, stiffness] = stitches[i];
                Color step = -left[i];
                for (int k = 0; k < 8; ++k) step += weights[k] * Color::Map(texels[k] + row);
                for (int k = 0; k < 8; ++k) Color::Map(texels[k] + row) -= stiffness * moves[k] * step;
                left[i] += (1 - stiffness) * step;
            }
        }
    }
    for (Canvas& canvas : canvases) canvas.values.topRows<3>() = canvas.values.topRows<3>().max(0);
}

}  // namespace libprobe::bake
