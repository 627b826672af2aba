#include "unwrap/unwrap.hpp"

#include "math/sampling.hpp"
#include "schedule/stop_poll.hpp"
#include "unwrap/flatten.hpp"

namespace libprobe::bake {
namespace {

/// Texels, that a needle is squeezed to.
constexpr float longest_needle = 256;

float longest_edge(const Topology& topology, const Topology::Face& face) {
    return std::max({topology.edge(face, 0).norm(), topology.edge(face, 1).norm(), topology.edge(face, 2).norm()});
}

/// A stray vertex pulls its faces into needles, far longer than the mesh's others. At their true length they would
/// take most of its texels, so each gets a short chart of its own. Returns the other faces.
Faces take_needles(const Topology& topology, std::vector<Chart>& charts) {
    constexpr float least_stretch = 16, least_slenderness = 1000;
    std::vector<float> lengths;
    lengths.reserve(topology.faces.size());
    for (const Topology::Face& face : topology.faces) lengths.push_back(longest_edge(topology, face));
    const float usual = percentile(lengths, 0.25f);
    Faces others;
    for (std::uint32_t i = 0; i < lengths.size(); ++i) {
        const float width = 2 * topology.faces[i].area_normal.norm() / lengths[i];
        if (!(width > 0 && lengths[i] > std::max({longest_needle, least_stretch * usual, least_slenderness * width}))) {
            others.push_back(i);
        } else if (std::optional<Chart> chart = flatten_faces(topology, {i})) {
            straighten(*chart);
            const Eigen::Array2f scale = (longest_needle / chart->bounds().sizes().array()).min(1);
            chart->transform([&](const Vector2& point) -> Vector2 { return point.array() * scale; });
            charts.push_back(std::move(*chart));
        }
    }
    return others;
}

}  // namespace

std::vector<Chart> unwrap(const Mesh& mesh, const Eigen::Matrix3f& to_texels) {
    const Topology topology(mesh, to_texels);
    std::vector<Chart> charts;
    const Faces all = take_needles(topology, charts);
    for (std::vector<Faces> pending = cluster_faces(topology, all, all.size()); !pending.empty();) {
        const Faces faces = std::move(pending.back());
        pending.pop_back();
        poll_stop();
        if (std::ranges::all_of(faces, [&](std::uint32_t i) { return topology.faces[i].area_normal.isZero(0); }))
            continue;
        if (std::optional<Chart> chart = flatten_faces(topology, faces)) {
            straighten(charts.emplace_back(std::move(*chart)));
        } else {
            std::ranges::move(cluster_faces(topology, faces, std::min(most_relaxed_faces, faces.size() * 2 / 3)),
                              std::back_inserter(pending));
        }
    }
    return charts;
}

}  // namespace libprobe::bake
