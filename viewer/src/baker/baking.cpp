#include "baker/baking.hpp"

#include "core/file_format.hpp"
#include "core/volume.hpp"
#include "diagnosis/diagnosis.hpp"
#include "libprobe/bake/gltf.hpp"
#include "pipeline/pipeline.hpp"
#include "programs/bake_stamp.hpp"
#include "programs/verification.hpp"
#include "schedule/thread_scheduler.hpp"

namespace libprobe::viewer {
namespace {

bake::Plan plan_that_fits(const bake::Scene& scene, const bake::Settings& settings) {
    bake::Plan plan = bake::make_plan(scene, settings);
    bake::check_memory(scene, plan);
    return plan;
}

struct ReadyLevel {
    explicit ReadyLevel(const BakeInput& input)
        : loaded(bake::load_gltf(input.scene, input.settings)),
          plan(plan_that_fits(loaded.scene, input.settings)),
          world(loaded.scene, plan.lighting, input.settings),
          threads(input.execution.threads),
          supervisor(threads, {}, nullptr, input.execution.on_progress) {}

    bake::LoadedScene loaded;
    bake::Plan plan;
    bake::World world;
    bake::ThreadScheduler threads;
    bake::Supervisor supervisor;
};

Accuracy accuracy_of(const char* where, const bake::Verification& found) {
    Accuracy accuracy{where, found.points, found.median, found.p90};
    for (const bake::Discrepancy& place : found.worst)
        accuracy.worst.push_back({place.position, place.error, place.reference, place.answer});
    return accuracy;
}

}  // namespace

bake::Baked bake_level(const BakeInput& input) {
    ReadyLevel level(input);
    bake::diagnose_level(level.world, input.settings, level.plan);
    bake::Baked baked = bake::run_pipeline(level.world, input.settings, level.plan, level.supervisor);
    std::vector<bake::Warning>& warnings = baked.report.diagnostics;
    const auto found = std::span(warnings).subspan(level.plan.report.diagnostics.size());
    baked.file = programs::with_stamp(
        baked.file, {bake::fingerprint(level.loaded.scene, input.settings), {found.begin(), found.end()}});
    warnings.insert(warnings.begin(), level.loaded.diagnostics.begin(), level.loaded.diagnostics.end());
    return baked;
}

std::vector<bake::Warning> examine_level(const BakeInput& input, const std::filesystem::path& baked) {
    bake::LoadedScene loaded = bake::load_gltf(input.scene, input.settings);
    bake::Plan plan = bake::make_plan(loaded.scene, input.settings);
    bake::diagnose_dry_run(loaded.scene, input.settings, plan);
    std::vector<bake::Warning> warnings = std::move(loaded.diagnostics);
    warnings.insert(warnings.end(), plan.report.diagnostics.begin(), plan.report.diagnostics.end());
    if (const auto stamp = programs::read_stamp(baked))
        warnings.insert(warnings.end(), stamp->warnings.begin(), stamp->warnings.end());
    return warnings;
}

std::vector<Accuracy> verify_level(const BakeInput& input, const Snapshot& baked, std::size_t points) {
    ReadyLevel level(input);
    bake::Baked file{write_probe_file(
        {.volumes = baked->volumes, .tree = baked->tree, .lightmaps = baked->lightmaps, .groups = baked->groups})};
    for (const auto& volume : baked->volumes) file.report.grids.push_back(volume->layout.grid);
    bake::Settings settings = input.settings;
    settings.leak_guard = false;  // This only spares the comparison with a bake that has no guard.
    const programs::Verified verified =
        programs::verify_bake(level.world, settings, level.plan, file, points, level.supervisor);
    std::vector all{accuracy_of("At standing height", verified.standing), accuracy_of("Anywhere", verified.as_baked)};
    if (!verified.lightmaps) return all;
    const auto& [open, creases, leaks, black_lines, faint_lux] = *verified.lightmaps;
    for (const auto& [kind, found] : {std::pair("Leaks in the lightmaps", &leaks), {"Black lines", &black_lines}}) {
        all.push_back(accuracy_of(kind, {.points = found->count, .worst = found->worst}));
        all.back().are_all_wrong = true;
    }
    all.push_back(accuracy_of("Lightmaps", open));
    all.push_back(accuracy_of("Lightmaps beside creases", creases));
    return all;
}

}  // namespace libprobe::viewer
