// What a session does in the background. The work touches only what it has captured by value. What it posts runs on the
// session's thread.

#include <fmt/core.h>

#include "light_sources.hpp"
#include "session.hpp"

namespace libprobe::viewer {
namespace {

BakeInput reporting(BakeInput input, Job::Link& link, const char* name) {
    input.execution.on_progress = [&link, name](const bake::Progress& progress) {
        return link.report(
            {fmt::format("{}: {}", name, progress.stage), progress.done / std::max<float>(progress.total, 1)});
    };
    return input;
}

/// A preview has the grids of the bake, which in a large level take a minute. This takes seconds. Nothing if the
/// preview is as quick.
std::optional<bake::Settings> sketch_of(bake::Settings settings, const Level& level, const Vector3& focus) {
    constexpr std::uint64_t quick_probes = 4000;
    if (bake::plan(level.scene, settings).probes <= quick_probes) return std::nullopt;
    const Bounds& whole = level.world.bounds();
    const Vector3 reach(7, 3, 7), inset = whole.sizes() / 20;
    settings.volumes = {{.bounds = bake::to_box({whole.min() + inset, whole.max() - inset}), .counts{{10, 4, 10}}}};
    if (const Bounds near = Bounds(focus - reach, focus + reach).intersection(whole); !near.isEmpty())
        settings.volumes.push_back({.bounds = bake::to_box(near)});
    settings.spacing.reset();
    settings.adaptive.reset();
    settings.lightmaps.reset();
    settings.reflection_probes = bake::no_reflection_probes;
    settings.preview = true;
    settings.error = std::max(settings.error, 0.2f);
    settings.max_samples = std::min(settings.max_samples, 512U);
    return settings;
}

std::string outcome_of(const bake::Baked& baked, double seconds) {
    const bake::Report& report = baked.report;
    std::uint64_t probes = report.probes;
    for (const bake::AdaptiveReport& bricks : report.adaptive) probes += bricks.probes;
    return fmt::format("{} in {:.0f} s: {} light probes, {} reflection probes{}, {:.2f} MB.",
                       report.is_preview ? "Previewed" : "Baked", seconds, probes, report.reflection_probes.size(),
                       report.lightmaps ? fmt::format(", {} texels", report.lightmaps->texels) : "",
                       baked.file.size() / 1e6);
}

}  // namespace

BakeInput Session::bake_input(const bake::Settings& settings) const {
    return {sources_.scene, settings, {.threads = sources_.threads}};
}

void Session::start(const std::string& name, std::function<void(Job::Link&)> work) {
    task_ = Task::other;
    job_.start(name, std::move(work));
}

void Session::cancel() {
    if (!job_.is_running()) return;
    job_.cancel();
    if (!relighter_) follow_lighting();
    tell("Cancelled.");
}

void Session::finish_job() {
    for (job_.poll(); job_.is_running(); job_.poll()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

void Session::take_warnings(std::vector<bake::Warning> warnings) {
    warnings_ = std::move(warnings);
    for (const bake::Warning& warning : warnings_) {
        if (!is_silenced(warning, settings()) && warning.code != "default-daylight") warn(warning.message);
    }
    list_faults_again();
}

void Session::list_faults_again() {
    faults_ = list_faults(warnings_, accuracy_, level_->scene, settings());
}

void Session::get_started() {
    if (sources_.baked.empty()) return bake(BakeKind::first);
    start("Examining", [this, input = bake_input(settings()), file = sources_.baked](Job::Link& link) {
        link.post([this, warnings = examine_level(input, file)] { take_warnings(warnings); });
    });
}

void Session::bake(BakeKind kind) {
    constexpr std::uint32_t few_samples = 128;  // As quick as a preview.
    std::vector<bake::Settings> runs;
    if (kind == BakeKind::preview || (kind == BakeKind::first && settings().samples.value_or(~0U) > few_samples)) {
        runs.push_back(settings());
        runs.back().preview = true;
        if (kind == BakeKind::first) runs.back().lightmaps.reset();
    }
    if (kind != BakeKind::preview) runs.push_back(settings());

    const bool wants_sketch = runs.front().preview && (!bake_ || is_outdated() || shows_sketch());
    const auto name_of = [](const bake::Settings& run) { return run.preview ? "Preview" : "Baking"; };
    const auto work = [this, runs, name_of, wants_sketch, level = level_, focus = focus_, input = bake_input({}),
                       inputs = inputs_, lighting = lighting_->lighting()](Job::Link& link) {
        if (const auto sketch = wants_sketch ? sketch_of(runs.front(), *level, focus) : std::nullopt) {
            const bake::Baked baked = bake_level(reporting({input.scene, *sketch, input.execution}, link, "Sketch"));
            const Bake result{std::make_shared<BakedLight>(read_bake(baked.file)), inputs, *sketch, lighting, true};
            link.post([this, result] { take_bake(result), tell("Sketched the light around the camera."); });
            link.post([this, warnings = examine_level({input.scene, runs.back()}, {})] { take_warnings(warnings); });
        }
        for (const bake::Settings& run : runs) {
            const auto begun = std::chrono::steady_clock::now();
            const auto baked = std::make_shared<bake::Baked>(
                bake_level(reporting({input.scene, run, input.execution}, link, name_of(run))));
            const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - begun;
            const auto light =
                std::make_shared<BakedLight>(BakedLight::with_errors(read_bake(baked->file), input.execution.threads));
            link.post([this, baked, taken, result = Bake{light, inputs, run, lighting}] {
                const std::string outcome = outcome_of(*baked, taken.count());
                if (!result.settings.preview) unsaved_ = {std::move(baked->file), result.inputs};
                take_bake(result);
                take_warnings(baked->report.diagnostics);
                tell(outcome);
            });
        }
    };
    stop_relighting();  // The bake overtakes it.
    start(name_of(runs.front()), work);
    if (kind == BakeKind::full) task_ = Task::full_bake;
}

void Session::verify(std::size_t points) {
    if (!baked()) return;
    const auto work = [this, input = bake_input(bake_->settings), light = bake_->light, points](Job::Link& link) {
        link.post(
            [this, found = verify_level(reporting(input, link, "Verifying"), light->probes().snapshot(), points)] {
                accuracy_ = found;
                list_faults_again();
                const Accuracy& first = found[found[0].points > 0 ? 0 : 1];
                tell(first.points == 0 ? "Verified nothing: no lit, free place was found in the volumes."
                                       : fmt::format("Verified. {}: {:.1f}% off at the median, {:.1f}% at the 90th "
                                                     "percentile.",
                                                     first.where, 100 * first.median, 100 * first.p90));
            });
    };
    start("Verifying", work);
}

void Session::measure_quantization() {
    if (!baked()) return;
    BakeInput input = bake_input(bake_->settings);
    input.settings.encoding = bake::Encoding::float32;
    input.settings.preview = bake_->light->probes().is_preview();
    start("Measuring", [this, input, light = bake_->light](Job::Link& link) {
        const runtime::ProbeSet floats = read_bake(bake_level(reporting(input, link, "Measuring")).file);
        const auto measured = std::make_shared<BakedLight>(*light);
        if (!measured->learn_errors(floats, input.execution.threads)) {
            throw bake::Error(
                "the quantization error cannot be measured, since these settings place other probes than the bake has. "
                "Give the bake's own settings with -c, or bake again.");
        }
        link.post([this, light, measured] {
            if (!bake_ || bake_->light != light) return;
            bake_->light = measured;
            fit_bake();
            follow_lighting();
            tell("Measured the quantization error.");
        });
    });
    task_ = Task::measuring;
}

void Session::export_bake(const ExportRequest& request) {
    if (!baked()) return;
    const runtime::ProbeSet& probes = bake_->light->probes();
    std::string caution = probes.is_preview() ? " It is only a preview." : "";
    if (is_outdated()) caution += " The bake is older than the last changes.";
    ExportSource source{probes, sources_.scene, sources_.settings, sources_.baked};
    if (!groups_->is_default()) source.mix = groups_->mix(), source.hour = groups_->hour();
    start("Exporting", [this, request, source, caution](Job::Link& link) {
        link.post([this, request, caution, done = export_light(request, source)] {
            std::string message =
                fmt::format("Exported {} files to {}.{}", done.files, request.folder.string(), caution);
            for (const std::string& warning : done.warnings) message += "\nwarning: " + warning;
            tell(message);
        });
    });
}

}  // namespace libprobe::viewer
