#pragma once

#include "edit/cluster_light.hpp"
#include "geometry/geometry.hpp"
#include "math/region.hpp"
#include "schedule/scheduler.hpp"

namespace libprobe::bake {

inline constexpr const char* compare_stage = "comparing";

struct ClusterSite {
    Vec3 position;  ///< In the open.
    Vec3 normal;    ///< Zero for a probe.
};

/// Some probes or texels that lie together and see one anchor, so that no wall parts them.
struct SiteCluster {
    Box bounds;
    float reach = 0;  ///< Metres around that, within which a surface that comes or goes changes where they are traced.
    Vec3 anchor;
    std::uint32_t first_site = 0, sites = 0;  ///< Those that stand for it. Hidden texels have none.
};

/// The sites of a receiver, in the clusters by which a rebake keeps or redoes them.
class SiteClusters {
public:
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Member {
        ClusterSite site;
        float reach = 0;
        bool is_hidden = false;
    };
    struct Rule {
        std::uint32_t stride = 1;  ///< Every so many members, one stands for its cluster.
        /// For a run. The last takes whatever is left, whether or not it sees the anchor.
        std::uint32_t most_clusters = UINT32_MAX;
    };
    /// Makes clusters of members that lie together, and sets `numbers` to that of each.
    void add_run(const Geometry& geometry, std::span<const Member> members, const Rule& rule,
                 std::vector<std::uint32_t>& numbers);
    /// The same for each of `runs` lists of them.
    std::vector<std::vector<std::uint32_t>> add(const Geometry& geometry, std::size_t runs,
                                                const std::function<std::vector<Member>(std::size_t)>& members_of,
                                                const Rule& rule, Scheduler& scheduler);

    /// Drops the clusters that are not used, and those within whose reach lies any of `reshaped`. Returns the new
    /// number of each, or `none`.
    [[nodiscard]] std::vector<std::uint32_t> thin_out(const std::vector<bool>& is_used, const Region& reshaped);

    [[nodiscard]] std::size_t size() const { return clusters_.size(); }
    [[nodiscard]] const SiteCluster& operator[](std::size_t index) const { return clusters_[index]; }
    [[nodiscard]] std::span<const ClusterSite> sites_of(std::size_t index) const {
        return std::span(sites_).subspan(clusters_[index].first_site, clusters_[index].sites);
    }

    static void transfer(auto& archive, auto& self) { archive(self.clusters_, self.sites_); }

private:
    std::vector<SiteCluster> clusters_;
    std::vector<ClusterSite> sites_;
};

/// What was listed by cluster before a thin_out() that gave `numbers`.
template <class Item>
void renumber(std::vector<Item>& items, std::span<const std::uint32_t> numbers) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < std::min(items.size(), numbers.size()); ++i) {
        if (numbers[i] != SiteClusters::none) items[count++] = items[i];
    }
    items.resize(count);
}

}  // namespace libprobe::bake
