// What a session does in the background. The work touches only what it has captured by value. What it posts runs on the
// session's thread.

#include <fmt/core.h>

#include "session.hpp"

namespace libprobe::viewer {
namespace {

/// The options of a job whose progress shows under `name`. Each job loads the level anew, since the viewer's own copy
/// has more in it than a bake reads.
bake::JobOptions watched(Background::Link& link, const char* name, unsigned threads) {
    const auto on_progress = [&link, name](const bake::Progress& progress) {
        return link.report({fmt::format("{}: {}, {}", name, progress.stage, to_text(progress)), progress.share});
    };
    return {.execution{threads, on_progress}};
}

/// The warnings of `probe-bake --dry-run`.
std::vector<bake::Warning> examine_level(const std::filesystem::path& level, const bake::Settings& settings) {
    bake::Job job(level, settings);
    try {
        job.examine();
    } catch (const bake::Rejected&) {
        return job.report().diagnostics;  // A doubt of the units stops a bake, but here it is one more fault to list.
    }
    return job.report().diagnostics;
}

/// A preview has the grids of the bake, which in a large level take a minute. This takes seconds. Nothing if the
/// preview is as quick.
std::optional<bake::Settings> sketch_of(bake::Settings settings, const Level& level, const Vector3& focus) {
    constexpr std::uint64_t quick_probes = 4000;
    if (bake::plan(level.scene, settings).probes <= quick_probes) return std::nullopt;
    const Bounds& whole = level.world.bounds();
    const Vector3 reach(7, 3, 7), inset = whole.sizes() / 20;
    settings.volumes = {{.bounds = to_box({whole.min() + inset, whole.max() - inset}), .counts{{10, 4, 10}}}};
    if (const Bounds near = Bounds(focus - reach, focus + reach).intersection(whole); !near.isEmpty())
        settings.volumes.push_back({.bounds = to_box(near)});
    settings.spacing.reset();
    settings.adaptive.reset();
    settings.lightmaps.reset();
    settings.reflection_probes = bake::no_reflection_probes;
    settings.preview = true;
    settings.error = std::max(settings.error, 0.2f);
    settings.max_samples = std::min(settings.max_samples, 512U);
    return settings;
}

std::string outcome_of(const bake::JobReport& report) {
    std::uint64_t probes = report.probes;
    for (const bake::AdaptiveReport& bricks : report.adaptive) probes += bricks.probes;
    return fmt::format(
        "{} in {:.0f} s: {} light probes, {} reflection probes{}, {:.2f} MB.",
        report.is_preview ? "Previewed" : "Baked", report.total_seconds, probes, report.reflection_probes.size(),
        report.lightmaps ? fmt::format(", {} texels", report.lightmaps->texels) : "", report.file_bytes / 1e6);
}

}  // namespace

void Session::start(const std::string& name, std::function<void(Background::Link&)> work) {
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
        if (!is_silenced(warning, settings().silence) && warning.code != "default-daylight") warn(warning.message);
    }
    list_faults_again();
}

void Session::list_faults_again() {
    faults_ = list_faults(warnings_, verified_, level_->scene, settings());
}

void Session::get_started() {
    if (sources_.baked.empty()) return bake(BakeKind::first);
    start("Examining", [this, scene = sources_.scene, settings = settings(),
                        kept = bake_ ? bake_->file.warnings() : std::vector<bake::Warning>()](Background::Link& link) {
        std::vector<bake::Warning> warnings = examine_level(scene, settings);
        warnings.insert(warnings.end(), kept.begin(), kept.end());
        link.post([this, warnings] { take_warnings(warnings); });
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
    const auto work = [this, runs, name_of, wants_sketch, level = level_, focus = focus_, scene = sources_.scene,
                       threads = sources_.threads, inputs = inputs_,
                       lighting = lighting_->lighting()](Background::Link& link) {
        if (const auto sketch = wants_sketch ? sketch_of(runs.front(), *level, focus) : std::nullopt) {
            const bake::BakedFile file = bake::Job(scene, sketch, watched(link, "Sketch", threads)).bake();
            const Bake result{
                file, std::make_shared<BakedLight>(runtime::ProbeSet(file.light())), inputs, *sketch, lighting, true};
            link.post([this, result] { take_bake(result), tell("Sketched the light around the camera."); });
            link.post([this, warnings = examine_level(scene, runs.back())] { take_warnings(warnings); });
        }
        for (const bake::Settings& run : runs) {
            bake::Job job(scene, run, watched(link, name_of(run), threads));
            const bake::BakedFile file = job.bake();
            const auto light =
                std::make_shared<BakedLight>(BakedLight::with_errors(runtime::ProbeSet(file.light()), threads));
            link.post([this, report = job.report(), result = Bake{file, light, inputs, run, lighting}] {
                if (!result.settings.preview) unsaved_ = {result.file, result.inputs};
                take_bake(result);
                take_warnings(report.diagnostics);
                tell(outcome_of(report));
            });
        }
    };
    stop_relighting();  // The bake overtakes it.
    start(name_of(runs.front()), work);
    if (kind == BakeKind::full) task_ = Task::full_bake;
}

void Session::verify(std::size_t points) {
    if (!baked()) return;
    bake::Settings settings = bake_->settings;
    settings.leak_guard = false;  // This only spares the comparison with a bake that has no guard.
    const auto work = [this, sources = sources_, settings, file = bake_->file, points](Background::Link& link) {
        bake::Job job(sources.scene, settings, watched(link, "Verifying", sources.threads));
        link.post([this, found = job.verify(file, points)] {
            verified_ = found;
            list_faults_again();
            const bool stands = found.standing.points > 0;
            const bake::Verification& first = stands ? found.standing : found.as_baked;
            tell(first.points == 0
                     ? "Verified nothing: no lit, free place was found in the volumes."
                     : fmt::format("Verified. {}: {:.1f}% off at the median, {:.1f}% at the 90th percentile.",
                                   stands ? "At standing height" : "Anywhere", 100 * first.median, 100 * first.p90));
        });
    };
    start("Verifying", work);
}

void Session::measure_quantization() {
    if (!baked()) return;
    bake::Settings settings = bake_->settings;
    settings.encoding = bake::Encoding::float32;
    settings.preview = bake_->light->probes().is_preview();
    start("Measuring", [this, sources = sources_, settings, light = bake_->light](Background::Link& link) {
        const runtime::ProbeSet floats(
            bake::Job(sources.scene, settings, watched(link, "Measuring", sources.threads)).bake().light());
        const auto measured = std::make_shared<BakedLight>(*light);
        if (!measured->learn_errors(floats, sources.threads)) {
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

void Session::export_bake(bake::ExportRequest request) {
    if (!baked()) return;
    const bool has_lightmaps = bake::lightmaps_of(bake_->file.light()) != nullptr;
    const bake::ExportFormatInfo& format = info_of(request.format);
    const bool gives_level =
        format.level == bake::LevelUse::always || (format.level == bake::LevelUse::if_lit && has_lightmaps);
    request.use_zstd = request.use_zstd && format.takes_zstd && gives_level;
    request.with_reflections = request.with_reflections || request.format == bake::ExportFormat::exr;
    if (!groups_->is_default() && runtime::LightMix(bake_->light->probes()).size() > 0) request.mix = groups_->choice();
    // Without a file or an edit, the settings are only the defaults, and say nothing against those of the bake.
    const auto given = file_.is_on_disk() || file_.is_edited() ? std::optional(settings()) : std::nullopt;
    const std::string caution = is_outdated() ? " The bake is older than the last changes." : "";
    start("Exporting", [this, request, given, caution, file = bake_->file, threads = sources_.threads,
                        level = gives_level ? sources_.scene : std::filesystem::path()](Background::Link& link) {
        bake::Job job(level, given, watched(link, "Exporting", threads));
        link.post([this, request, caution, done = job.export_to(file, request)] {
            std::string message =
                fmt::format("Exported {} files to {}.{}", done.files.size(), path_text(request.folder), caution);
            for (const std::string& warning : done.warnings) message += "\nwarning: " + warning;
            tell(message);
        });
    });
}

}  // namespace libprobe::viewer
