#include "live/live_drift.hpp"

#include "gather/grouping.hpp"

namespace libprobe::bake {
namespace {

constexpr std::size_t probes_per_run = 16;

}  // namespace

/// The sites that are not about to be traced anyway.
struct LiveDrift::Clustered {
    SiteClusters clusters;
    std::vector<ClusterLight> lights;
    std::vector<std::array<std::uint32_t, 2>> sites;  ///< The probe and the cluster of each.
};

LiveDrift::LiveDrift(const LiveVolume& volume) : drifts_(volume.size()) {
    std::vector<Vec3> points(volume.size());
    for (std::uint32_t i = 0; i < points.size(); ++i) points[i] = to_vec3(volume.lattice_point(i));
    order_ = group_nearby(points, probes_per_run);
}

void LiveDrift::add_run(LiveVolume& volume, std::span<const std::uint32_t> run, const Geometry& geometry,
                        Clustered& clustered) const {
    std::vector<SiteClusters::Member> members;
    std::vector<std::pair<std::uint32_t, Color>> owners;
    for (const std::uint32_t probe : run) {
        for (std::uint32_t site = 0; site < volume.site_count(probe) && !volume.has_chore(probe, Chore::full_light);
             ++site) {
            const std::optional<Vector3> position = volume.site_position(probe, site);
            if (!position) continue;
            members.push_back({{to_vec3(*position)}});
            owners.emplace_back(probe, mean_irradiance(volume.light(probe, site)));
        }
    }
    const std::size_t first = clustered.clusters.size();
    std::vector<std::uint32_t> numbers;
    clustered.clusters.add_run(geometry, members, {}, numbers);
    std::vector<ClusterBrightness> brightness(clustered.clusters.size() - first);
    for (std::size_t i = 0; i < owners.size(); ++i) brightness[numbers[i] - first].add({&owners[i].second, 1}, 0, {});
    for (const ClusterBrightness& own : brightness) clustered.lights.push_back(own.gathered_for(0));
    for (std::size_t i = 0; i < owners.size(); ++i) {
        float& drift = clustered.lights[numbers[i]].drift;
        drift = std::max(drift, drifts_[owners[i].first]);
        clustered.sites.push_back({owners[i].first, numbers[i]});
    }
}

Stages LiveDrift::survey(LiveVolume& volume, const SurfaceChange& level, const LightChange& change, float tolerance,
                         std::uint32_t stamp) {
    Clustered clustered;
    for (std::size_t first = 0; first < order_.size(); first += probes_per_run) {
        add_run(volume, std::span(order_).subspan(first, std::min(probes_per_run, order_.size() - first)),
                *level.after.geometry, clustered);
        co_yield Stages::pause();
    }
    // With no rays at stake a cluster takes the fewest paths, which keeps each step short.
    const SurveyRule rule{&probe_basis, &Lights::for_probes, tolerance, tolerance, [](std::size_t) { return 0.0f; },
                          stamp};
    co_yield survey_change(clustered.clusters, clustered.lights, level, change, rule);
    const float allowed = allowed_drift(clustered.clusters, clustered.lights, tolerance);
    for (const auto& [probe, cluster] : clustered.sites) {
        drifts_[probe] = std::max(drifts_[probe], clustered.lights[cluster].drift);
        if (drifts_[probe] > allowed) volume.add_light_chores(probe, stamp);
    }
}

}  // namespace libprobe::bake
