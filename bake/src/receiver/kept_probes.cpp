#include "receiver/kept_probes.hpp"

#include "edit/change_survey.hpp"
#include "gather/grouping.hpp"

namespace libprobe::bake {
namespace {

/// The mean of real levels, at the default error.
constexpr float usual_probe_rays = 800;

/// Light that has changed by this much is more new than old.
constexpr float renewing_drift = 1;

Bounds box_of(const SiteCluster& cluster) {
    return grown(to_eigen(cluster.bounds), cluster.reach / 2);
}

/// The probes of a grid lie further apart than those of bricks, and each takes more rays.
std::size_t run_size(const ProbeName& name) {
    return name.is_of_brick ? 48 : name.spacing > 0 ? 16 : 1;
}

}  // namespace

KeptProbes::KeptProbes(const LightPass& pass)
    : pass_(pass), rebake_(*pass.bake.rebake), sources_(pass.level.sources), lights_(pass.sources.size()) {
    if (pass.changes.empty() ||
        !rebake_.last.read(part_name(), last_, clusters_, lights_, reach_.changed, reach_.renewed))
        return;
    reach_.stale = reach_.changed;
    std::vector<bool> is_used(clusters_.size());
    for (const std::uint32_t cluster : last_.clusters) is_used.at(cluster) = true;
    forget_unsettled(*rebake_.edit(), is_used);
    survey(*rebake_.edit());
    is_kept_.resize(last_.hashes.size());
    by_hash_.reserve(last_.hashes.size());
    for (std::uint32_t i = 0; i < last_.hashes.size(); ++i) {
        if (last_.clusters[i] != SiteClusters::none) by_hash_.emplace(last_.hashes[i], i);
    }
}

void KeptProbes::forget_unsettled(const LevelEdit& edit, const std::vector<bool>& is_used) {
    const SiteClusters all = clusters_;
    const std::vector<std::uint32_t> numbers = clusters_.thin_out(is_used, edit.reshaped);
    for (std::uint32_t& cluster : last_.clusters) cluster = numbers[cluster];
    for (std::vector<ClusterLight>& lights : lights_) renumber(lights, numbers);
    reach_.add_renewed(edit.reshaped), reach_.add_renewed(edit.relamped);
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (!is_used[i] || numbers[i] != SiteClusters::none) continue;
        reach_.stale.add(box_of(all[i])), reach_.changed.add(box_of(all[i]));
        stale_anchors_.push_back(all[i].anchor);
    }
}

void KeptProbes::survey(const LevelEdit& edit) {
    const SurveyRule rule{&probe_basis,
                          &Lights::for_probes,
                          rebake_.tolerance(),
                          rebake_.most_drift(),
                          [&](std::size_t i) {
                              return usual_probe_rays *
                                     static_cast<float>(clusters_[i].sites * pass_.bake.effort() / lights_.size());
                          },
                          mix_seed(pass_.bake.settings.seed, 5)};
    for (std::size_t source = 0; source < lights_.size(); ++source)
        survey_change(clusters_, lights_[source], edit, pass_.changes[source], rule).run(pass_.bake.supervisor);
    fates_ = rebake_.decide(clusters_, lights_);
    for (std::size_t i = 0; i < clusters_.size(); ++i) {
        if (!fates_[i].is_stale) continue;
        const Bounds box = box_of(clusters_[i]);
        reach_.stale.add(box);
        // Interpolation cannot get worse by more than the light changes. Smaller changes add up, and so count by
        // chance.
        if (fates_[i].drift > unit_float(mix_seed(rule.seed, i)) * Adaptive{}.error) reach_.changed.add(box);
        if (fates_[i].drift > renewing_drift) reach_.renewed.add(box);
        stale_anchors_.push_back(clusters_[i].anchor);
    }
}

bool KeptProbes::is_current(const ProbeName& name) const {
    const auto found = by_hash_.find(name.hash);
    return found != by_hash_.end() && !fates_[last_.clusters[found->second]].is_stale;
}

float KeptProbes::carried_share(const ProbeName& name) const {
    const auto found = by_hash_.find(name.hash);
    return found != by_hash_.end() ? fates_[last_.clusters[found->second]].carried_share : 0;
}

TracedProbe KeptProbes::old_light(std::uint32_t probe, std::uint32_t source) const {
    const auto& [sh, error, cache_noise, cache_bias] = last_.light[std::size_t{probe} * sources_ + source];
    const float drift = source < lights_.size() ? lights_[source][last_.clusters[probe]].drift : 0;
    return {sh, std::hypot(error, drift), cache_noise, cache_bias};
}

BySource<TracedProbe> KeptProbes::keep(const ProbeName& name) {
    const std::uint32_t probe = by_hash_.at(name.hash);
    is_kept_[probe] = true;
    BySource<TracedProbe> light;
    for (std::uint32_t source = 0; source < sources_; ++source) light[source] = old_light(probe, source);
    return light;
}

void KeptProbes::replace(const ProbeName& name, const Vec3& position, std::span<TracedProbe> light) {
    traced_.push_back({name, position, traced_light_.size()});
    const float share = carried_share(name);
    for (std::uint32_t source = 0; TracedProbe & probe : light) {
        if (share > 0) {
            const TracedProbe old = old_light(by_hash_.at(name.hash), source++);
            ProbeLight joined;
            add_scaled(joined, old.sh, share), add_scaled(joined, probe.sh, 1 - share);
            probe = {joined, std::hypot(share * old.error, (1 - share) * probe.error),
                     share * share * old.cache_noise + (1 - share) * (1 - share) * probe.cache_noise,
                     std::lerp(probe.cache_bias, old.cache_bias, share)};
        }
        traced_light_.push_back({probe.sh, probe.error, probe.cache_noise, probe.cache_bias});
    }
}

std::vector<std::vector<KeptProbes::Traced>> KeptProbes::runs_of_traced() {
    const auto lattice = [](const Traced& probe) { return std::pair(probe.name.is_of_brick, probe.name.spacing); };
    // They came in the order in which their tasks ended.
    std::ranges::sort(traced_, {}, [&](const Traced& probe) { return std::pair(lattice(probe), probe.name.hash); });
    std::vector<std::vector<Traced>> runs;
    for (std::span<const Traced> rest = traced_; !rest.empty();) {
        const std::span alike(rest.begin(), std::ranges::upper_bound(rest, lattice(rest[0]), {}, lattice));
        std::vector<Vec3> positions(alike.size());
        std::ranges::transform(alike, positions.begin(), &Traced::position);
        const std::size_t size = run_size(alike[0].name);
        for (std::size_t count = 0; const std::uint32_t i : group_nearby(positions, size)) {
            if (count++ % size == 0) runs.emplace_back();
            runs.back().push_back(alike[i]);
        }
        rest = rest.subspan(alike.size());
    }
    return runs;
}

void KeptProbes::add_traced(Probes& probes) {
    const std::vector<std::vector<Traced>> runs = runs_of_traced();
    const auto members_of = [&](std::size_t run) {
        std::vector<SiteClusters::Member> members;
        for (const Traced& probe : runs[run]) members.push_back({{probe.position}, probe.name.spacing});
        return members;
    };
    const std::size_t first = clusters_.size();
    const auto numbers = clusters_.add(pass_.bake.world.geometry(), runs.size(), members_of, {}, pass_.bake.supervisor);

    std::vector brightness(lights_.size(), std::vector<ClusterBrightness>(clusters_.size() - first));
    for (std::size_t run = 0; run < runs.size(); ++run) {
        for (std::size_t i = 0; i < runs[run].size(); ++i) {
            const std::span light = std::span(traced_light_).subspan(runs[run][i].first_light, sources_);
            probes.hashes.push_back(runs[run][i].name.hash);
            probes.clusters.push_back(numbers[run][i]);
            probes.light.insert(probes.light.end(), light.begin(), light.end());
            BySource<Color> lux;
            std::ranges::transform(light, lux.begin(), [](const Light& own) { return mean_irradiance(own.sh); });
            for (std::uint32_t source = 0; source < lights_.size(); ++source)
                brightness[source][numbers[run][i] - first].add(lux, source, pass_.scale);
        }
    }
    for (std::size_t source = 0; source < lights_.size(); ++source) {
        for (const ClusterBrightness& own : brightness[source])
            lights_[source].push_back(own.gathered_for(rebake_.quality().error));
    }
}

void KeptProbes::save() {
    Probes probes;
    for (std::size_t i = 0; i < is_kept_.size(); ++i) {
        if (!is_kept_[i]) continue;
        probes.hashes.push_back(last_.hashes[i]);
        probes.clusters.push_back(last_.clusters[i]);
        std::ranges::copy(std::span(last_.light).subspan(i * sources_, sources_), std::back_inserter(probes.light));
    }
    rebake_.report.probes.kept += probes.hashes.size();
    rebake_.report.probes.redone += traced_.size();
    add_traced(probes);
    // A rough bake leaves the bricks as they are, for the next to see to.
    const ProbeReach left = rebake_.is_rough() ? reach_ : ProbeReach{};
    rebake_.next.write(part_name(), probes, clusters_, lights_, left.changed, left.renewed);
}

}  // namespace libprobe::bake
