// Faces merge in rounds, in which each cluster, smallest first, joins the neighbour that suits it best. Clusters thus
// grow at one pace and stay round, and a round costs no more than sorting their borders.

#include "unwrap/clusters.hpp"

#include "math/disjoint_sets.hpp"
#include "schedule/stop_poll.hpp"

namespace libprobe::bake {
namespace {

/// The length of a cluster's summed normals over its area: 1 if it is flat, 0.64 for half a tube, and 0.5 for half a
/// ball. One of a few texels may bend further, as it can show little distortion.
constexpr float least_flatness = 0.6f, least_flatness_if_small = 0.4f, small_area = 16;
/// Texels of width below which a face is not worth a gutter of its own, at no angle and at a right angle.
constexpr float narrow_if_level = 2, narrow_if_square = 0.25f;
/// A sliver thinner than this many texels has no normal to speak of.
constexpr float hairline = 1e-3f;

enum class Merging { coplanar, smooth, across_creases };

class Clustering {
public:
    Clustering(const Topology& topology, const Faces& faces, std::size_t most_faces)
        : most_faces_(most_faces), sets_(faces.size()) {
        for (std::uint32_t i = 0; i < faces.size(); ++i) {
            const Topology::Face& face = topology.faces[faces[i]];
            Cluster& cluster = clusters_.emplace_back(Cluster{face.area_normal, face.area_normal.norm()});
            for (int k = 0; k < 3; ++k) {
                const float length = topology.edge(face, k).norm();
                cluster.perimeter += length;
                if (const std::uint32_t j = place_in(faces, face.neighbours[k]); j < i)
                    borders_.push_back({j, i, length, face.is_smooth[k] ? length : 0});
            }
        }
    }

    void merge(Merging merging) {
        while (merge_once(merging)) join_borders(), poll_stop();
    }

    std::uint32_t root(std::uint32_t i) { return sets_.root(i); }

private:
    struct Cluster {
        Vector3 area_normal;
        float area = 0, perimeter = 0;
        std::uint32_t faces = 1;
        std::uint32_t round = 0;  ///< The last in which it merged.

        /// That of a strip; half the side of a square.
        [[nodiscard]] float width() const { return 2 * area / std::max(perimeter, 1e-30f); }
    };

    struct Border {
        std::uint32_t a, b;
        float length, smooth_length;
    };

    /// How well `small` would go into `large`; 0 if it may not.
    [[nodiscard]] float fit(const Cluster& small, const Cluster& large, const Border& border, Merging merging) const {
        if (small.faces + large.faces > most_faces_) return 0;
        if (small.width() < hairline) return border.length + 1e-30f;
        const float cosine = small.area_normal.normalized().dot(large.area_normal.normalized());
        const float area = small.area + large.area, flat_area = (small.area_normal + large.area_normal).norm();
        if (cosine < -0.2f || flat_area < area * (area < small_area ? least_flatness_if_small : least_flatness))
            return 0;
        const bool is_smooth = 2 * border.smooth_length > border.length;
        const bool is_narrow = std::min(small.width(), large.width()) <
                               std::lerp(narrow_if_square, narrow_if_level, cosine * std::abs(cosine));
        const bool may_merge = merging == Merging::coplanar ? cosine > 0.9995f
                               : merging == Merging::smooth ? is_smooth
                                                            : is_smooth || is_narrow || cosine > 0.97f;
        return may_merge ? border.length * (1 + cosine) * (1 + cosine) : 0;
    }

    bool merge_once(Merging merging) {
        struct Proposal {
            float area, fit;
            std::uint32_t small, large, border;
        };
        std::vector<Proposal> proposals;
        for (std::uint32_t i = 0; i < borders_.size(); ++i) {
            const auto [a, b, length, smooth] = borders_[i];
            const auto [small, large] = clusters_[a].area <= clusters_[b].area ? std::pair(a, b) : std::pair(b, a);
            if (const float worth = fit(clusters_[small], clusters_[large], borders_[i], merging); worth > 0)
                proposals.push_back({clusters_[small].area, worth, small, large, i});
        }
        std::ranges::sort(proposals, {},
                          [](const Proposal& p) { return std::tuple(p.area, p.small, -p.fit, p.border); });

        ++round_;
        for (const Proposal& proposal : proposals) {
            Cluster &small = clusters_[proposal.small], &large = clusters_[proposal.large];
            if (small.round == round_ || root(proposal.large) != proposal.large ||
                fit(small, large, borders_[proposal.border], merging) == 0)
                continue;
            sets_.join(proposal.large, proposal.small);
            large = {large.area_normal + small.area_normal, large.area + small.area, large.perimeter + small.perimeter,
                     large.faces + small.faces, round_};
            small.round = round_;
        }
        return !proposals.empty();
    }

    void join_borders() {
        for (Border& border : borders_) {
            const std::uint32_t a = root(border.a), b = root(border.b);
            border.a = std::min(a, b), border.b = std::max(a, b);
            if (a == b) clusters_[a].perimeter -= 2 * border.length;
        }
        std::erase_if(borders_, [](const Border& border) { return border.a == border.b; });
        std::ranges::sort(borders_, {}, [](const Border& border) { return std::uint64_t{border.a} << 32 | border.b; });
        std::size_t kept = 0;
        for (const Border& border : borders_) {
            if (kept > 0 && borders_[kept - 1].a == border.a && borders_[kept - 1].b == border.b) {
                borders_[kept - 1].length += border.length;
                borders_[kept - 1].smooth_length += border.smooth_length;
            } else {
                borders_[kept++] = border;
            }
        }
        borders_.resize(kept);
    }

    std::size_t most_faces_;
    DisjointSets sets_;
    std::vector<Cluster> clusters_;
    std::vector<Border> borders_;
    std::uint32_t round_ = 0;
};

}  // namespace

std::vector<Faces> cluster_faces(const Topology& topology, const Faces& faces, std::size_t most_faces) {
    Clustering clustering(topology, faces, most_faces);
    for (const Merging merging : {Merging::coplanar, Merging::smooth, Merging::across_creases})
        clustering.merge(merging);
    std::vector<Faces> clusters;
    std::vector<std::uint32_t> numbers(faces.size(), Topology::none);
    for (std::uint32_t i = 0; i < faces.size(); ++i) {
        std::uint32_t& number = numbers[clustering.root(i)];
        if (number == Topology::none) number = static_cast<std::uint32_t>(clusters.size()), clusters.emplace_back();
        clusters[number].push_back(faces[i]);
    }
    return clusters;
}

}  // namespace libprobe::bake
