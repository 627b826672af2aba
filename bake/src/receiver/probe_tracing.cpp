#include "receiver/probe_tracing.hpp"

#include <numeric>

#include "gather/grouping.hpp"
#include "gather/shrinkage.hpp"

namespace libprobe::bake {
namespace {

/// An order of `count` tasks that scatters them over the level. Neighbours cost alike and distant probes differ a
/// hundredfold, so only then does the pace so far tell the time left.
std::vector<std::uint32_t> scattered_order(std::size_t count) {
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t i = count; i > 1; --i) std::swap(order[i - 1], order[mix_seed(0, i) % i]);
    return order;
}

/// Small batches take small groups, so that a workstation's threads all have some.
std::size_t group_size_for(std::size_t probes) {
    constexpr std::size_t wanted_tasks = 64, smallest_group = 16;
    return probes < smallest_group ? 1 : std::clamp(probes / wanted_tasks, smallest_group, ProbeGather::group_size);
}

}  // namespace

ProbeTracer::ProbeTracer(const LightPass& pass, std::vector<Quality> tiers, bool measures_cache, KeptProbes* kept)
    : pass_(pass), level_(pass.level), tiers_(std::move(tiers)), kept_(kept) {
    if (!measures_cache) level_.cache.errors = nullptr;
    // The cache's part stays what it is, and the probe's own rays get the rest.
    const float planned = pass.bake.plan.quality.error, own = pass.quality.error;
    for (Quality& tier : tiers_)
        tier.error = std::sqrt(own * own + std::max(0.0f, tier.error * tier.error - planned * planned));
}

Quality ProbeTracer::quality(const ProbeSite& site) const {
    Quality quality = tiers_[site.tier];
    if (kept_ != nullptr) quality.error /= std::sqrt(1 - kept_->carried_share(site.name));
    return quality;
}

std::vector<TracedProbe> ProbeTracer::trace(std::span<const ProbeSite> sites) const {
    std::vector<TracedProbe> results;
    std::optional<ProbeGather> gather;
    for (const ProbeSite& site : sites) {
        if (!gather || is_independent()) gather.emplace(level_, pass_.scale, probe_basis_for(pass_.bake.settings));
        gather->run(to_eigen(site.position), quality(site), site.seed);
        for (std::uint32_t source = 0; source < level_.sources; ++source) results.push_back(gather->result(source));
    }
    return results;
}

ProbeBatch::ProbeBatch(const ProbeTracer& tracer, std::vector<ProbeSite> sites)
    : tracer_(tracer),
      sources_(tracer.pass().level.sources),
      sites_(set_kept_aside(std::move(sites))),
      group_size_(tracer.is_independent() ? 1 : group_size_for(sites_.size())),
      task_order_(scattered_order((sites_.size() + group_size_ - 1) / group_size_)),
      probes_(sites_.size() * sources_),
      tallies_(tracer.tiers()) {
    std::vector<Vec3> positions(sites_.size());
    std::ranges::transform(sites_, positions.begin(), &ProbeSite::position);
    grouped_ = group_nearby(positions, group_size_);
    for (std::uint32_t i = 0; i < sites_.size() && !tracer.is_independent(); ++i) {
        if (sites_[i].lattice_point) on_lattice_.push_back(i);
    }
    std::ranges::sort(on_lattice_, {}, [&](std::uint32_t i) { return sites_[i].lattice_point; });
}

std::vector<ProbeSite> ProbeBatch::set_kept_aside(std::vector<ProbeSite> sites) {
    for (std::uint32_t i = 0; i < sites.size(); ++i) {
        if (tracer_.kept() != nullptr && tracer_.kept()->is_current(sites[i].name)) {
            kept_.push_back({i, sites[i].tier, sites[i].name});
        } else {
            sites[numbers_.size()] = sites[i];
            numbers_.push_back(i);
        }
    }
    sites.resize(numbers_.size());
    return sites;
}

void ProbeBatch::deliver_kept(const Deliver& deliver) {
    std::vector<BySource<std::vector<TracedProbe>>> by_tier(tallies_.size());
    for (const auto& [number, tier, name] : kept_) {
        const BySource<TracedProbe> probes = tracer_.kept()->keep(name);
        for (std::uint32_t source = 0; source < sources_; ++source) {
            deliver(number, source, probes[source]);
            by_tier[tier][source].push_back(probes[source]);
        }
    }
    for (std::size_t tier = 0; tier < tallies_.size(); ++tier) {
        for (std::uint32_t source = 0; source < sources_; ++source)
            tallies_[tier][source].add_group(by_tier[tier][source]);
    }
}

std::span<const std::uint32_t> ProbeBatch::group(std::size_t index) const {
    const std::span<const std::uint32_t> rest = std::span(grouped_).subspan(index * group_size_);
    return rest.first(std::min(group_size_, rest.size()));
}

Stage ProbeBatch::stage(const std::string& name) {
    // Each probe then comes right after some that lie beside it.
    const auto in_order = [this](std::size_t task) {
        std::vector<std::uint32_t> sites(group(task_order_[task]).begin(), group(task_order_[task]).end());
        std::ranges::sort(sites, {}, [&](std::uint32_t i) {
            const auto& [x, y, z] = sites_[i].position;
            return std::tuple(y, z, x, i);
        });
        return sites;
    };
    const auto run = [this, in_order](std::size_t task) {
        std::vector<ProbeSite> sites;
        for (const std::uint32_t site : in_order(task)) sites.push_back(sites_[site]);
        return items_to_bytes(tracer_.trace(sites));
    };
    const auto accept = [this, in_order](std::size_t task, std::span<const std::byte> result) {
        const std::vector<TracedProbe> probes = bytes_to_items<TracedProbe>(result);
        for (auto next = probes.begin(); const std::size_t site : in_order(task)) {
            const Quality quality = tracer_.quality(sites_[site]);
            work_.paths += next->paths, work_.rays += next->rays;
            work_.capped +=
                quality.error > 0 && next->paths == quality.max_samples && next->error > quality.error ? 1 : 0;
            for (std::uint32_t source = 0; source < sources_; ++source) probes_[site * sources_ + source] = *next++;
        }
    };
    const auto note_resumed = [this](std::size_t task) { work_.resumed += group(task_order_[task]).size(); };
    return {name, task_order_.size(), run, accept, note_resumed};
}

std::optional<std::uint32_t> ProbeBatch::visible_neighbour(std::uint32_t site, int axis, int step) const {
    std::optional<LatticePoint> point = sites_[site].lattice_point;
    if (!point) return std::nullopt;
    (*point)[1 + axis] += step;
    const auto found =
        std::ranges::lower_bound(on_lattice_, point, {}, [&](std::uint32_t i) { return sites_[i].lattice_point; });
    if (found == on_lattice_.end() || sites_[*found].lattice_point != point ||
        !sees_anchor(tracer_.pass().level.geometry(), to_eigen(sites_[site].position), sites_[*found].position))
        return std::nullopt;
    return *found;
}

std::vector<TracedProbe> ProbeBatch::filtered(std::span<const std::uint32_t> sites) const {
    const auto probe = [&](std::size_t site, std::uint32_t source) -> const TracedProbe& {
        return probes_[site * sources_ + source];
    };
    const auto squared_scale = [&](std::uint32_t site, std::uint32_t source) {
        BySource<Color> lux;
        for (std::uint32_t i = 0; i < sources_; ++i) lux[i] = mean_irradiance(probe(site, i).sh);
        return tracer_.pass().scale.squared(lux, source);
    };
    std::vector<TracedProbe> results;
    std::vector<std::vector<std::uint32_t>> neighbours(sites.size());
    for (std::size_t i = 0; i < sites.size(); ++i) {
        for (std::uint32_t source = 0; source < sources_; ++source) results.push_back(probe(sites[i], source));
        for (int axis = 0; axis < 3; ++axis) {
            const auto before = visible_neighbour(sites[i], axis, -1);
            if (const auto after = before ? visible_neighbour(sites[i], axis, 1) : std::nullopt)
                neighbours[i].insert(neighbours[i].end(), {before.value_or(0), *after});
        }
    }
    for (std::uint32_t source = 0; source < sources_; ++source) {
        std::vector<Residual> residuals;
        std::vector<std::pair<TracedProbe*, ProbeLight>> steps;  // From each probe to its prediction.
        for (std::size_t i = 0; i < sites.size(); ++i) {
            TracedProbe& own = results[i * sources_ + source];
            const double scale = squared_scale(sites[i], source);
            if (neighbours[i].empty() || !(scale > 0)) continue;
            const float weight = 1 / static_cast<float>(neighbours[i].size());
            ProbeLight step;
            add_scaled(step, own.sh, -1);
            double variance = 0;
            for (const std::uint32_t other : neighbours[i]) {
                add_scaled(step, probe(other, source).sh, weight);
                variance += std::pow(weight * probe(other, source).error, 2) * squared_scale(other, source);
            }
            residuals.push_back({static_cast<float>(squared_lux(step) / scale), own.error * own.error,
                                 static_cast<float>(std::min(1.0, variance / scale))});
            steps.emplace_back(&own, step);
        }
        std::vector<float> shares(residuals.size());
        shrink(residuals, shares);
        for (std::size_t i = 0; i < steps.size(); ++i) {
            add_scaled(steps[i].first->sh, steps[i].second, shares[i]);
            steps[i].first->error *= std::sqrt(1 - shares[i]);
        }
    }
    return results;
}

void ProbeBatch::finish(const std::string& name, const Deliver& deliver) {
    // For each task, so that no sum depends on the order in which they finish. Each holds several groups.
    const std::size_t groups_per_task = std::max<std::size_t>(1, 256 / group_size_);
    const auto sites_of = [&](std::size_t task) {
        const std::span<const std::uint32_t> rest = std::span(grouped_).subspan(task * groups_per_task * group_size_);
        return rest.first(std::min(groups_per_task * group_size_, rest.size()));
    };
    const std::size_t tasks = (task_order_.size() + groups_per_task - 1) / groups_per_task;
    std::vector<std::vector<BySource<ErrorTally>>> tallies(tasks, tallies_);
    const auto run = [&](std::size_t task) {
        std::vector<TracedProbe> results;
        const std::span<const std::uint32_t> sites = sites_of(task);
        for (std::size_t first = 0; first < sites.size(); first += group_size_)
            std::ranges::copy(filtered(sites.subspan(first, std::min(group_size_, sites.size() - first))),
                              std::back_inserter(results));
        return items_to_bytes(results);
    };
    const auto accept = [&](std::size_t task, std::span<const std::byte> result) {
        std::vector<TracedProbe> probes = bytes_to_items<TracedProbe>(result);
        for (std::size_t i = 0; i < sites_of(task).size() && tracer_.kept() != nullptr; ++i) {
            const ProbeSite& site = sites_[sites_of(task)[i]];
            tracer_.kept()->replace(site.name, site.position, std::span(probes).subspan(i * sources_, sources_));
        }
        for (std::uint32_t source = 0; source < sources_; ++source) {
            std::vector<std::vector<TracedProbe>> by_tier(tallies_.size());
            for (std::size_t i = 0; const std::uint32_t site : sites_of(task)) {
                const TracedProbe& probe = probes[i++ * sources_ + source];
                deliver(numbers_[site], source, probe);
                by_tier[sites_[site].tier].push_back(probe);
            }
            for (std::size_t tier = 0; tier < by_tier.size(); ++tier)
                tallies[task][tier][source].add_group(by_tier[tier]);
        }
    };
    tracer_.pass().bake.supervisor.run({.name = name, .tasks = tasks, .run = run, .accept = accept, .is_saved = false});
    for (const auto& of_task : tallies) {
        for (std::size_t tier = 0; tier < tallies_.size(); ++tier) {
            for (std::uint32_t source = 0; source < sources_; ++source)
                tallies_[tier][source].add(of_task[tier][source]);
        }
    }
    probes_ = {};
    deliver_kept(deliver);
}

}  // namespace libprobe::bake
