#include "unwrap/unwrap.hpp"

#include <numeric>

#include "unwrap/flatten.hpp"

namespace libprobe::bake {

std::vector<Chart> unwrap(const Mesh& mesh, const Eigen::Matrix3f& to_texels) {
    const Topology topology(mesh, to_texels);
    Faces all(mesh.triangles.size());
    std::iota(all.begin(), all.end(), 0);
    std::vector<Chart> charts;
    for (std::vector<Faces> pending = cluster_faces(topology, all, all.size()); !pending.empty();) {
        const Faces faces = std::move(pending.back());
        pending.pop_back();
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
