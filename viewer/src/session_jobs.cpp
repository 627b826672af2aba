#include "session_jobs.hpp"

#include <fmt/core.h>

namespace libprobe::viewer {

bake::JobOptions watched(Background::Link& link, const char* name, unsigned threads) {
    const auto on_progress = [&link, name](const bake::Progress& progress) {
        return link.report({fmt::format("{}: {}, {}", name, progress.stage, to_text(progress)), progress.share});
    };
    return {.execution{threads, on_progress}};
}

std::vector<bake::Warning> examine_level(const std::filesystem::path& level, const bake::Settings& settings) {
    bake::Job job(level, settings);
    try {
        job.examine();
    } catch (const bake::Rejected&) {
        return job.report()
            .diagnostics;  // A warning about the units stops a bake, but here it is one more fault to list.
    }
    return job.report().diagnostics;
}

void Session::start(const std::string& name, std::function<void(Background::Link&)> work) {
    task_ = Task::other;
    job_.start(name, std::move(work));
}

void Session::cancel() {
    if (!job_.is_running()) return;
    job_.cancel();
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
    start("Measuring", [this, sources = sources_, settings, light = bake_->light,
                        cache = settings.preview ? preview_cache_ : cache_](Background::Link& link) {
        // A cache has the floats.
        bake::JobOptions options = watched(link, "Measuring", sources.threads);
        options.cache = cache ? cache : bake::read_cache(sources.baked, settings.preview);
        options.incremental = !options.cache->empty();
        const runtime::ProbeSet floats(bake::Job(sources.scene, settings, options).bake().light());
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
            show();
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
