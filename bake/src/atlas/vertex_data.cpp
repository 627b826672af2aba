#include "atlas/vertex_data.hpp"

#include <map>
#include <unordered_map>

#include "core/checksum.hpp"
#include "io/fail.hpp"

namespace libprobe::bake {
namespace {

/// In barycentric weights: points nearer than this are one.
constexpr float same_point = 2e-6f;

Vector3 weights_of(const ChartPoint& point) {
    const Vector3 weights(1 - point.u - point.v, point.u, point.v);
    return (weights.array() < same_point).select(0, weights);
}

/// The points at which an object's triangles were cut. A polygon takes in those that lie on its edges, from its own
/// triangle and from the neighbours, since a vertex in the middle of another's edge would leave cracks.
class CutPoints {
public:
    void add(std::uint32_t part, const Mesh& mesh, std::uint32_t triangle, const ChartPoint& point) {
        const Vector3 weights = weights_of(point);
        if ((weights.array() > 0).all()) inside_[{part, triangle}].push_back(weights);
        if ((weights.array() > 0).count() != 2) return;
        int across = 0;
        weights.minCoeff(&across);
        const Edge edge(mesh, triangle, across);
        const float share = weights[edge.to] / weights.sum();
        std::vector<float>& shares = on_edges_[edge.ends];
        if (std::ranges::none_of(shares, [&](float known) { return std::abs(known - share) < 2 * same_point; }))
            shares.push_back(share);
    }

    /// As the weights of the triangle's corners.
    [[nodiscard]] std::vector<Vector3> of(std::uint32_t part, const Mesh& mesh, std::uint32_t triangle) const {
        const auto inside = inside_.find({part, triangle});
        std::vector<Vector3> points = inside != inside_.end() ? inside->second : std::vector<Vector3>();
        for (int across = 0; across < 3 && !on_edges_.empty(); ++across) {
            const Edge edge(mesh, triangle, across);
            const auto found = on_edges_.find(edge.ends);
            if (found == on_edges_.end()) continue;
            for (const float share : found->second) {
                Vector3& weights = points.emplace_back(Vector3::Zero());
                weights[edge.from] = 1 - share, weights[edge.to] = share;
            }
        }
        return points;
    }

private:
    using Place = std::array<float, 3>;

    /// The same from both of its triangles.
    struct Edge {
        Edge(const Mesh& mesh, std::uint32_t triangle, int across) : from((across + 1) % 3), to((across + 2) % 3) {
            const auto place = [&](int k) { return std::bit_cast<Place>(mesh.positions[mesh.triangles[triangle][k]]); };
            if (place(to) < place(from)) std::swap(from, to);
            ends = {place(from), place(to)};
        }

        int from, to;
        std::pair<Place, Place> ends;
    };

    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Vector3>> inside_;
    std::map<std::pair<Place, Place>, std::vector<float>> on_edges_;
};

/// An outline, as weights, with all of `points` that lie on it.
std::vector<Vector3> outline_through(std::span<const ChartPoint> outline, std::span<const Vector3> points) {
    const auto known_as = [&](const ChartPoint& corner) {
        const Vector3 own = weights_of(corner);
        const auto known =
            std::ranges::find_if(points, [&](const Vector3& point) { return (point - own).norm() < 4 * same_point; });
        return known != points.end() ? *known : Vector3(own / own.sum());
    };
    std::vector<Vector3> all;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const Vector3 from = known_as(outline[i]), to = known_as(outline[(i + 1) % outline.size()]);
        if (from == to) continue;
        const std::size_t first = all.size();
        all.push_back(from);
        const float length = (to - from).norm();
        const auto along = [&](const Vector3& point) { return (point - from).dot(to - from) / length; };
        for (const Vector3& point : points) {
            if (along(point) > 4 * same_point && along(point) < length - 4 * same_point &&
                (point - from).cross(to - from).norm() < same_point * length)
                all.push_back(point);
        }
        std::ranges::sort(all.begin() + static_cast<std::ptrdiff_t>(first), all.end(), {}, along);
        const auto is_same = [](const Vector3& a, const Vector3& b) { return (a - b).norm() < 4 * same_point; };
        all.erase(std::unique(all.begin() + static_cast<std::ptrdiff_t>(first), all.end(), is_same), all.end());
    }
    return all;
}

class MeshMaker {
public:
    /// `unit_square` is where the charts' texels become coordinates from 0 to 1.
    MeshMaker(const Mesh& source, const Rectangle& unit_square) : source_(source), unit_square_(unit_square) {}

    void add(const LaidChart& laid, const Polygon& polygon, std::span<const Vector3> cut_points) {
        const auto outline = laid.chart.outline(polygon);
        const PolygonMap map(outline);
        const std::vector<Vector3> rim = outline_through(outline, cut_points);
        if (rim.size() < 3) return;
        std::vector<std::uint32_t> fan;
        const auto add_vertex = [&](const Vector3& weights) {
            // A corner keeps its very place, which the neighbours share.
            const auto corner = std::ranges::find_if(outline, [&](const ChartPoint& point) {
                return (weights_of(point) - weights).norm() < 5 * same_point;
            });
            fan.push_back(vertex(polygon.triangle, weights,
                                 corner != outline.end() ? corner->flat() : map.flat(weights[1], weights[2])));
        };
        // Points in a row would give triangles without area, unless the fan spreads from the middle.
        const bool has_hub = rim.size() > outline.size();
        if (has_hub) add_vertex(weights_of(centroid(outline)));
        std::ranges::for_each(rim, add_vertex);
        if (has_hub) fan.push_back(fan[1]);
        for (std::size_t i = 2; i < fan.size(); ++i)
            mesh.triangles.push_back(laid.is_back ? std::array{fan[0], fan[i], fan[i - 1]}
                                                  : std::array{fan[0], fan[i - 1], fan[i]});
    }

    void start_sheets() { mesh.first_sheet_triangle = static_cast<std::uint32_t>(mesh.triangles.size()); }
    void start_backs() { mesh.first_back_vertex = static_cast<std::uint32_t>(mesh.vertices.size()), known_.clear(); }

    LightmapMesh mesh;

private:
    using Key = std::array<std::uint32_t, sizeof(LightmapVertex) / 4>;
    struct KeyHash {
        std::size_t operator()(const Key& key) const { return checksum(std::as_bytes(std::span(key))); }
    };

    std::uint32_t vertex(std::uint32_t triangle, const Vector3& weights, const Vector2& flat) {
        // Heaviest first, so that one point has one form.
        std::array<std::pair<float, std::uint32_t>, 3> shares;
        for (int k = 0; k < 3; ++k) {
            const std::uint32_t corner = source_.triangles[triangle][k];
            shares[k] = {weights[k], source_.vertex_numbers.empty() ? corner : source_.vertex_numbers[corner]};
        }
        std::ranges::sort(shares, std::greater{});
        const Vector2 uv = (flat - unit_square_.min()).cwiseQuotient(unit_square_.sizes());
        LightmapVertex made{.uv{uv.x(), uv.y()}};
        for (int k = 0; k < 3; ++k)
            made.weights[k] = shares[k].first, made.sources[k] = shares[shares[k].first > 0 ? k : 0].second;
        const auto [found, is_new] =
            known_.try_emplace(std::bit_cast<Key>(made), static_cast<std::uint32_t>(mesh.vertices.size()));
        if (is_new) mesh.vertices.push_back(made);
        return found->second;
    }

    const Mesh& source_;
    Rectangle unit_square_;
    std::unordered_map<Key, std::uint32_t, KeyHash> known_;
};

void add_layout(const Scene& scene, const Atlas& atlas, const Layout& layout, Lightmaps& lightmaps) {
    const std::vector<std::uint32_t>& parts = atlas.objects[layout.objects[0]].instances;
    const auto source = [&](std::uint32_t part) -> const Mesh& {
        return scene.meshes[scene.instances[parts[part]].mesh];
    };
    const auto page_size = [&](std::uint32_t page) { return Vector2(atlas.pages[page][0], atlas.pages[page][1]); };
    CutPoints cuts;
    std::vector<std::vector<bool>> has_back(parts.size());
    for (std::uint32_t part = 0; part < parts.size(); ++part) has_back[part].resize(source(part).triangles.size());
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<const LaidChart*>> by_part_and_page;
    for (const LaidChart& laid : layout.charts) {
        by_part_and_page[{laid.part, laid.page}].push_back(&laid);
        for (const Polygon& polygon : laid.chart.polygons) {
            if (laid.is_back) has_back[laid.part][polygon.triangle] = true;
            for (const ChartPoint& corner : laid.chart.outline(polygon))
                cuts.add(laid.part, source(laid.part), polygon.triangle, corner);
        }
    }

    for (const auto& group : by_part_and_page) {
        const std::uint32_t part = group.first.first, page = group.first.second;
        MeshMaker maker(source(part),
                        layout.tile ? layout.tile->unit_square : Rectangle(Vector2::Zero(), page_size(page)));
        const auto add_polygons = [&](bool of_sheets, bool of_backs) {
            for (const LaidChart* laid : group.second) {
                for (const Polygon& polygon : laid->chart.polygons) {
                    if (laid->is_back == of_backs && has_back[part][polygon.triangle] == of_sheets)
                        maker.add(*laid, polygon, cuts.of(part, source(part), polygon.triangle));
                }
            }
        };
        add_polygons(false, false);
        maker.start_sheets();
        add_polygons(true, false);
        maker.start_backs();
        add_polygons(true, true);
        if (maker.mesh.triangles.empty()) continue;

        for (const std::uint32_t object : layout.objects) {
            const std::uint32_t index = atlas.objects[object].instances[part];
            const auto [node, primitive, copy] = scene.instances[index].origin.value_or(InstanceOrigin{index});
            LightmapInstance& draw = lightmaps.instances.emplace_back(
                LightmapInstance{scene.instances[index].name, index, node, primitive, copy,
                                 static_cast<std::uint32_t>(lightmaps.meshes.size()), page});
            if (!layout.tile) continue;
            draw.page = atlas.tile_places[object].page;
            Eigen::Map<Vector2>(draw.scale.data()) =
                layout.tile->unit_square.sizes().cwiseQuotient(page_size(draw.page));
            Eigen::Map<Vector2>(draw.offset.data()) =
                (atlas.tile_places[object].offset + layout.tile->unit_square.min()).cwiseQuotient(page_size(draw.page));
        }
        lightmaps.meshes.push_back(std::move(maker.mesh));
    }
}

}  // namespace

std::vector<Vec3> blend_attribute(const Mesh& original, const LightmapMesh& lit, std::span<const Vec3> attribute) {
    if (attribute.empty()) return {};
    std::unordered_map<std::uint32_t, std::uint32_t> by_number;
    for (std::uint32_t i = 0; i < attribute.size(); ++i)
        by_number[original.vertex_numbers.empty() ? i : original.vertex_numbers[i]] = i;
    std::vector<Vec3> blended(lit.vertices.size());
    for (std::size_t i = 0; i < blended.size(); ++i) {
        for (int k = 0; k < 3; ++k) {
            const auto source = by_number.find(lit.vertices[i].sources[k]);
            if (source == by_number.end()) fail("the lightmaps name a vertex that the scene lacks.");
            blended[i] = blended[i] + attribute[source->second] * lit.vertices[i].weights[k];
        }
    }
    return blended;
}

void add_vertex_data(const Scene& scene, const Atlas& atlas, Lightmaps& lightmaps) {
    for (const Layout& layout : atlas.layouts) add_layout(scene, atlas, layout, lightmaps);
    std::ranges::sort(lightmaps.instances, {},
                      [](const LightmapInstance& draw) { return std::pair(draw.instance, draw.page); });
}

}  // namespace libprobe::bake
