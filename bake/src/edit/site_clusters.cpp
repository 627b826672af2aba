#include "edit/site_clusters.hpp"

#include "cache/cell_map.hpp"
#include "io/archive.hpp"

namespace libprobe::bake {
namespace {

constexpr std::size_t fewest_sites = 4;

/// Over a surface, from where it sees across steps and bumps.
Vec3 anchor_over(const Geometry& geometry, const SiteClusters::Member& member) {
    const Ray up{to_eigen(member.site.position), to_eigen(member.site.normal), member.reach};
    if (up.direction.isZero(0)) return member.site.position;
    const auto hit = geometry.intersect(up, Surfaces::all);
    return to_vec3(up.origin + up.direction * (hit ? hit->distance : up.length) / 2);
}

}  // namespace

void SiteClusters::add_run(const Geometry& geometry, std::span<const Member> members, const Rule& rule,
                           std::vector<std::uint32_t>& numbers) {
    numbers.resize(members.size());
    const auto position = [&](std::uint32_t i) { return to_eigen(members[i].site.position); };
    const auto add_cluster = [&](std::span<const std::uint32_t> own, const Vec3& anchor, std::size_t sites) {
        Bounds bounds;
        float reach = 0;
        for (const std::uint32_t i : own) {
            bounds.extend(position(i));
            reach = std::max(reach, members[i].reach);
            numbers[i] = static_cast<std::uint32_t>(clusters_.size());
        }
        clusters_.push_back({to_box(bounds), reach, anchor, static_cast<std::uint32_t>(sites_.size()),
                             static_cast<std::uint32_t>(sites)});
        for (std::size_t i = 0; i < sites; ++i)
            sites_.push_back(members[own[(2 * i + 1) * own.size() / (2 * sites)]].site);
    };

    std::vector<std::uint32_t> rest, hidden;
    for (std::uint32_t i = 0; i < members.size(); ++i) (members[i].is_hidden ? hidden : rest).push_back(i);
    while (!rest.empty()) {
        Vector3 middle = Vector3::Zero();
        for (const std::uint32_t i : rest) middle += position(i) / static_cast<float>(rest.size());
        const std::uint32_t centre =
            std::ranges::min(rest, {}, [&](std::uint32_t i) { return (position(i) - middle).squaredNorm(); });
        const Vec3 anchor = anchor_over(geometry, members[centre]);
        const bool is_last = clusters_.size() + 1 == rule.most_clusters;
        const auto unseen = std::ranges::stable_partition(rest, [&](std::uint32_t i) {
            return is_last || i == centre || sees_anchor(geometry, position(i), anchor);
        });
        const std::span own(rest.begin(), unseen.begin());
        add_cluster(own, anchor, std::max(own.size() / rule.stride, std::min(own.size(), fewest_sites)));
        rest.erase(rest.begin(), unseen.begin());
    }
    if (!hidden.empty()) add_cluster(hidden, members[hidden[0]].site.position, 0);
}

std::vector<std::vector<std::uint32_t>> SiteClusters::add(
    const Geometry& geometry, std::size_t runs, const std::function<std::vector<Member>(std::size_t)>& members_of,
    const Rule& rule, Scheduler& scheduler) {
    std::vector<Bytes> results;
    scheduler.run(list_stage(compare_stage, results, runs, [&](std::size_t run) {
        SiteClusters own;
        std::vector<std::uint32_t> numbers;
        own.add_run(geometry, members_of(run), rule, numbers);
        ByteWriter out;
        Archive<ByteWriter>{out}(own, numbers);
        return out.take();
    }));
    std::vector<std::vector<std::uint32_t>> numbers(runs);
    for (std::size_t run = 0; run < runs; ++run) {
        SiteClusters own;
        ByteReader in(results[run]);
        Archive<ByteReader>{in}(own, numbers[run]);
        for (std::uint32_t& number : numbers[run]) number += static_cast<std::uint32_t>(clusters_.size());
        for (SiteCluster& cluster : own.clusters_) cluster.first_site += static_cast<std::uint32_t>(sites_.size());
        clusters_.insert(clusters_.end(), own.clusters_.begin(), own.clusters_.end());
        sites_.insert(sites_.end(), own.sites_.begin(), own.sites_.end());
    }
    return numbers;
}

std::vector<std::uint32_t> SiteClusters::thin_out(const std::vector<bool>& is_used, const Region& reshaped) {
    SiteClusters kept;
    std::vector<std::uint32_t> numbers(size(), none);
    for (std::size_t i = 0; i < size(); ++i) {
        if (!is_used[i] || reshaped.intersects(grown(to_eigen(clusters_[i].bounds), clusters_[i].reach))) continue;
        numbers[i] = static_cast<std::uint32_t>(kept.size());
        kept.clusters_.push_back(clusters_[i]);
        kept.clusters_.back().first_site = static_cast<std::uint32_t>(kept.sites_.size());
        std::ranges::copy(sites_of(i), std::back_inserter(kept.sites_));
    }
    *this = std::move(kept);
    return numbers;
}

}  // namespace libprobe::bake
