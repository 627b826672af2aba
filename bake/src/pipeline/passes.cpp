#include "pipeline/passes.hpp"

#include <fmt/core.h>

#include <chrono>

namespace libprobe::bake {
namespace {

std::vector<Viewpoint> place_all(const Receivers& receivers) {
    std::vector<Viewpoint> viewpoints;
    for (const auto& receiver : receivers) std::ranges::copy(receiver->place(), std::back_inserter(viewpoints));
    return viewpoints;
}

/// Null for Transport::paths.
std::unique_ptr<SharedLight> solve_for(std::span<const Viewpoint> viewpoints, const LightPass& pass, Report& report) {
    const BakeContext& bake = pass.bake;
    if (bake.plan.transport == Transport::paths || viewpoints.empty()) return nullptr;
    auto shared =
        std::make_unique<SharedLight>(bake.world.tracer(), viewpoints,
                                      SolveQuality{bake.plan.quality.error, bake.plan.quality.max_samples,
                                                   bake.settings.darkest_lux, solve_seed(bake.settings), pass.share});
    shared->solve().run(bake.supervisor);
    report.solve_cells += shared->cells();
    report.solve_rays += shared->rays();
    bake.supervisor.finish_step("solve");
    bake.supervisor.expect(solve_stage, 0);
    return shared;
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

/// Returns its `darkest_lux`.
float run_pass(LightPass pass, std::span<const Viewpoint> viewpoints, const Receivers& receivers, Report& report) {
    pass.bake.supervisor.forecast().start_pass();
    const std::unique_ptr<SharedLight> shared = solve_for(viewpoints, pass, report);
    pass.shared = shared.get();
    gather_all(receivers, pass);
    for (const auto& receiver : receivers) receiver->refine(pass);
    return pass.darkest_lux();
}

float weight_of_all(std::span<const Viewpoint> viewpoints) {
    double sum = 0;
    for (const Viewpoint& viewpoint : viewpoints) sum += viewpoint.weight;
    return static_cast<float>(sum);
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

void run_source(const BakeContext& bake, std::uint32_t source, std::vector<Viewpoint> viewpoints,
                const Receivers& receivers, BakedGroups& groups, Report& report) {
    const auto start = std::chrono::steady_clock::now();
    const GroupedLighting& grouped = bake.plan.grouped;
    const World world(bake.world, grouped.alone(source));
    Settings settings = bake.settings;
    settings.seed = mix_seed(~settings.seed, source);
    LightPass pass{{world, settings, bake.plan, bake.supervisor}, nullptr, &groups, source};

    std::optional<LitZone> zone;
    if (source != grouped.always_on()) {
        const std::optional<float> given = settings.darkest_lux = grouped.groups[source].darkest_lux;
        zone = LitZone::find(world, lit_bounds(bake, viewpoints),
                             given ? std::optional(*given * settings.error) : std::nullopt, bake.supervisor);
        bake.supervisor.finish_step("solve");
    }
    if (zone) {
        pass.zone = &*zone;
        if (!settings.darkest_lux) settings.darkest_lux = LitZone::dim_share * zone->bright_lux();
        const float all = weight_of_all(viewpoints);
        std::erase_if(viewpoints, [&](const Viewpoint& viewpoint) { return !zone->contains(viewpoint.position); });
        pass.share = std::max(weight_of_all(viewpoints), 1.0f) / std::max(all, 1.0f);
    }
    groups.reports[source].darkest_lux = run_pass(pass, viewpoints, receivers, report);
    groups.reports[source].seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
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
    const std::vector<std::uint32_t> sources = shining_sources(bake.plan.grouped);
    bake.supervisor.forecast().expect_passes(sources.size());
    const std::vector<Viewpoint> viewpoints = place_all(receivers);
    if (groups == nullptr) {
        report.darkest_lux = run_pass({bake}, viewpoints, receivers, report);
        return;
    }

    const GroupedLighting& grouped = bake.plan.grouped;
    groups->stored = grouped.table();
    for (const LightGroup& group : grouped.groups) groups->reports.push_back({group.name});
    groups->reports.emplace_back();
    for (std::size_t i = 0; i < sources.size(); ++i) {
        bake.supervisor.set_heading(fmt::format("light {}/{}: ", i + 1, sources.size()));
        run_source(bake, sources[i], viewpoints, receivers, *groups, report);
        const float weight = mean(to_eigen(groups->stored.weights[sources[i]]));
        report.darkest_lux = std::max(report.darkest_lux, weight * groups->reports[sources[i]].darkest_lux);
    }
    bake.supervisor.set_heading("");
}

}  // namespace libprobe::bake
