#include "pipeline/passes.hpp"

#include <fmt/core.h>

#include <chrono>
#include <deque>

namespace libprobe::bake {
namespace {

/// For each receiver.
using Viewpoints = std::vector<std::vector<Viewpoint>>;

std::vector<Viewpoint> joined(const Viewpoints& viewpoints) {
    std::vector<Viewpoint> all;
    for (const std::vector<Viewpoint>& own : viewpoints) all.insert(all.end(), own.begin(), own.end());
    return all;
}

float weight_of_all(const Viewpoints& viewpoints) {
    double sum = 0;
    for (const std::vector<Viewpoint>& own : viewpoints) {
        for (const Viewpoint& viewpoint : own) sum += viewpoint.weight;
    }
    return static_cast<float>(sum);
}

/// Large tasks wait for a stage of small ones, which then keeps busy the machines that finish first.
void gather_all(const Receivers& receivers, const LightPass& pass) {
    std::vector<Stage> small;
    std::vector<LargeTasks> large;
    for (const auto& receiver : receivers) {
        Gathering gathering = receiver->gather(pass);
        if (gathering.small.tasks > 0) small.push_back(std::move(gathering.small));
        if (gathering.large.tasks > 0) large.push_back(std::move(gathering.large));
    }
    small.resize(std::max(small.size(), large.size()), {.name = "gathering"});
    large.resize(small.size());
    for (std::size_t i = 0; i < small.size(); ++i) pass.bake.supervisor.run_together(small[i], large[i]);
    pass.bake.supervisor.finish_step("trace");
}

/// What a rebake needs of a pass whose cache it does not solve again.
struct KeptPass {
    BySource<float> darkest_lux{};
    float cache_error = 0;
    Transport transport = Transport::paths;
};

/// Leaves of `viewpoints` those whose light must be gathered again. `changes` is for the pass to refer to.
std::optional<KeptPass> narrow_to_stale(LightPass& pass, std::vector<LightChange>& changes, Viewpoints& viewpoints,
                                        const Receivers& receivers) {
    const BakeContext& bake = pass.bake;
    pass.quality = bake.rebake->quality();
    for (const std::uint32_t source : pass.sources) pass.name += source_name(bake.plan, source) + '\n';
    KeptPass kept;
    const bool is_known = bake.rebake->last.read("pass of " + pass.name, kept);
    for (std::size_t i = 0; is_known && i < pass.sources.size(); ++i) {
        changes.push_back(bake.rebake->edit()->light_change(source_name(bake.plan, pass.sources[i]),
                                                            source_lighting(bake.plan, pass.sources[i]),
                                                            bake.settings.materials));
    }
    pass.changes = changes;
    const float all = weight_of_all(viewpoints);
    for (std::size_t i = 0; i < receivers.size(); ++i) receivers[i]->find_stale(pass, viewpoints[i]);
    pass.stale_share = all > 0 ? std::min(1.0f, weight_of_all(viewpoints) / all) : 1;
    bake.supervisor.finish_step("compare");
    return is_known ? std::optional(kept) : std::nullopt;
}

/// `quality` needs only the sources' `darkest_lux`. Returns what the errors were relative to.
ErrorScale run_pass(LightPass pass, SolveQuality quality, Viewpoints by_receiver, const Receivers& receivers,
                    Report& report) {
    const BakeContext& bake = pass.bake;
    bake.supervisor.forecast().start_pass();
    pass.scale = {pass.level.sources, {}, quality.day_sky};
    std::vector<LightChange> changes;
    const std::optional<KeptPass> kept =
        bake.rebake != nullptr ? narrow_to_stale(pass, changes, by_receiver, receivers) : std::nullopt;
    // A part of the level cannot tell how bright its bright places are.
    const bool is_mostly_kept = kept && pass.stale_share < 0.5f;
    if (is_mostly_kept) {
        pass.scale.darkest_lux = kept->darkest_lux, pass.cache_error = kept->cache_error;
        std::ranges::copy(kept->darkest_lux, quality.darkest_lux.begin());
    }

    const std::vector<Viewpoint> viewpoints = joined(by_receiver);
    std::optional<CacheSolve> solve;
    if (bake.plan.transport == Transport::shared && !viewpoints.empty()) {
        quality.probe = pass.quality, quality.seed = solve_seed(bake.settings),
        quality.share = pass.share * pass.stale_share;
        solve.emplace(pass.level, viewpoints, quality).solve().run(bake.supervisor);
        pass.level = solve->level(), pass.scale = solve->scale();
        pass.quality = solve->gather_quality(), pass.cache_error = solve->error();
        report.solve_cells += solve->cells();
        report.solve_rays += solve->rays();
        bake.supervisor.finish_step("solve");
    }
    bake.supervisor.expect(solve_stage, 0);
    const KeptPass next = is_mostly_kept ? *kept
                                         : KeptPass{pass.scale.darkest_lux, pass.cache_error,
                                                    pass.level.has_cache() ? Transport::shared : Transport::paths};
    if (pass.level.has_cache() || next.transport == Transport::shared) report.transport = Transport::shared;
    if (bake.rebake != nullptr) bake.rebake->next.write("pass of " + pass.name, next);
    gather_all(receivers, pass);
    for (const auto& receiver : receivers) receiver->refine(pass);
    return pass.scale;
}

/// All that may receive light.
Bounds lit_bounds(const BakeContext& bake, std::span<const Viewpoint> viewpoints) {
    Bounds bounds = bake.world.geometry().bounds();
    for (const Viewpoint& viewpoint : viewpoints) bounds.extend(to_eigen(viewpoint.position));
    for (const PlannedVolume& volume : bake.plan.volumes)
        bounds.extend(to_eigen(volume.bricks ? volume.bricks->lattice.bounds : volume.grid.bounds));
    for (const Vec3& lamp : bake.world.space().lamps) bounds.extend(to_eigen(lamp));
    // Photons that leave must pass the outermost probes too.
    const Vector3 margin = Vector3::Constant(bounds.diagonal().norm() / 16);
    return {bounds.min() - margin, bounds.max() + margin};
}

/// The sources that one pass serves.
struct PassPlan {
    std::vector<std::uint32_t> sources;
    /// For the suns of a time of day. It is among `sources` only in the last pass of those.
    std::optional<std::uint32_t> day_sky;
    std::optional<LitZone> zone;
};

/// Sources whose light may be anywhere share their rays. A few lamps cost only where they shine, and go by themselves.
std::vector<PassPlan> plan_passes(const BakeContext& bake, std::span<const std::uint32_t> sources,
                                  const Bounds& level) {
    const GroupedLighting& grouped = bake.plan.grouped;
    const std::optional<SunPath>& sun_path = grouped.sun_path;
    const std::uint32_t first_sun = sun_path ? sun_path->first_group : 0,
                        day_sky = sun_path ? first_sun + sun_path->steps : 0;
    std::vector<PassPlan> days, others, zoned;
    const auto add = [](std::vector<PassPlan>& passes, std::uint32_t source, std::size_t most, const PassPlan& blank) {
        if (passes.empty() || passes.back().sources.size() >= most) passes.push_back(blank);
        passes.back().sources.push_back(source);
    };
    for (const std::uint32_t source : sources) {
        if (sun_path && source >= first_sun && source <= day_sky) {
            add(days, source, source == day_sky ? max_sources : max_sources - 1, {.day_sky = day_sky});
            continue;
        }
        std::optional<LitZone> zone;
        if (source != grouped.always_on()) {
            const std::optional<float> given = grouped.groups[source].darkest_lux;
            zone = LitZone::find(bake.world.geometry(), grouped.alone(source), level,
                                 given ? std::optional(*given * bake.settings.error) : std::nullopt, bake.supervisor);
        }
        zone ? zoned.push_back({{source}, {}, std::move(zone)}) : add(others, source, max_sources, {});
    }
    bake.supervisor.finish_step("solve");
    std::ranges::move(days, std::back_inserter(others));
    std::ranges::move(zoned, std::back_inserter(others));
    return others;
}

void run_sources(const BakeContext& bake, const PassPlan& plan, Viewpoints viewpoints, const Receivers& receivers,
                 BakedGroups& groups, Report& report) {
    const auto start = std::chrono::steady_clock::now();
    const GroupedLighting& grouped = bake.plan.grouped;
    Settings settings = bake.settings;
    settings.seed = mix_seed(~settings.seed, plan.sources[0]);
    LightPass pass{.bake{bake.world, settings, bake.plan, bake.supervisor, bake.rebake},
                   .groups = &groups,
                   .sources = plan.sources};

    std::vector<std::uint32_t> traced = plan.sources;
    if (plan.day_sky && traced.back() != *plan.day_sky) traced.push_back(*plan.day_sky);
    std::deque<Tracer> tracers;
    SolveQuality quality;
    pass.level.sources = static_cast<std::uint32_t>(traced.size());
    if (plan.day_sky) quality.day_sky = pass.level.sources - 1;
    for (std::size_t i = 0; i < traced.size(); ++i) {
        pass.level.tracers[i] =
            &tracers.emplace_back(bake.world.geometry(), grouped.alone(traced[i]), settings.materials);
        quality.darkest_lux[i] =
            traced[i] == grouped.always_on() ? settings.darkest_lux : grouped.groups[traced[i]].darkest_lux;
    }
    if (const std::optional<LitZone>& zone = plan.zone) {
        pass.zone = &*zone;
        if (!quality.darkest_lux[0]) quality.darkest_lux[0] = LitZone::dim_share * zone->bright_lux();
        const float all = weight_of_all(viewpoints);
        for (std::vector<Viewpoint>& own : viewpoints)
            std::erase_if(own, [&](const Viewpoint& viewpoint) { return !zone->contains(viewpoint.position); });
        pass.share = std::max(weight_of_all(viewpoints), 1.0f) / std::max(all, 1.0f);
    }
    settings.darkest_lux = quality.darkest_lux[0];

    const ErrorScale scale = run_pass(pass, quality, std::move(viewpoints), receivers, report);
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    for (std::size_t i = 0; i < plan.sources.size(); ++i) {
        LightGroupReport& own = groups.reports[plan.sources[i]];
        own.darkest_lux = scale.darkest_lux[i];
        own.seconds = spent.count() / static_cast<double>(plan.sources.size());
        report.darkest_lux =
            std::max(report.darkest_lux, mean(to_eigen(groups.stored.weights[plan.sources[i]])) * own.darkest_lux);
    }
}

std::vector<std::uint32_t> shining_sources(const GroupedLighting& grouped) {
    std::vector<std::uint32_t> sources;
    for (std::uint32_t source = 0; source <= grouped.always_on(); ++source) {
        if (grouped.shines(source)) sources.push_back(source);
    }
    if (sources.empty()) sources.push_back(0);  // The receivers need one pass to have anything to write.
    return sources;
}

}  // namespace

void run_passes(const BakeContext& bake, const Receivers& receivers, BakedGroups* groups, Report& report) {
    // The solves of real levels take from 4 to 80 million rays at the default error.
    constexpr double usual_solve_rays = 15e6;
    if (bake.plan.transport == Transport::shared) bake.supervisor.expect(solve_stage, usual_solve_rays * bake.effort());
    Viewpoints viewpoints;
    for (const auto& receiver : receivers) viewpoints.push_back(receiver->place());
    report.transport = Transport::paths;  // Until a pass makes a cache.
    if (groups == nullptr) {
        report.darkest_lux =
            run_pass({bake}, {.darkest_lux{bake.settings.darkest_lux}}, viewpoints, receivers, report).darkest_lux[0];
        return;
    }

    const GroupedLighting& grouped = bake.plan.grouped;
    groups->stored = grouped.table();
    for (const LightGroup& group : grouped.groups) groups->reports.push_back({group.name});
    groups->reports.emplace_back();
    const std::vector<PassPlan> passes =
        plan_passes(bake, shining_sources(grouped), lit_bounds(bake, joined(viewpoints)));
    bake.supervisor.forecast().expect_passes(passes.size());
    for (std::size_t i = 0; i < passes.size(); ++i) {
        bake.supervisor.set_heading(fmt::format("light {}/{}: ", i + 1, passes.size()));
        run_sources(bake, passes[i], viewpoints, receivers, *groups, report);
    }
    bake.supervisor.set_heading("");
}

}  // namespace libprobe::bake
