#include "bake_job.hpp"

#include <chrono>
#include <utility>

#include "io/output_file.hpp"
#include "libprobe/bake/bake.hpp"
#include "libprobe/bake/gltf.hpp"
#include "summary.hpp"

namespace libprobe::python {

std::string BakeJob::run() {
    const auto seconds = [start = std::chrono::steady_clock::now()] {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    const std::filesystem::path& output = request_.output;
    if (!output.empty()) bake::check_writable(output);
    bake::Settings settings = request_.settings.empty() ? bake::Settings{} : bake::load_settings(request_.settings);
    settings.preview = request_.preview;
    const bake::LoadedScene loaded = bake::load_gltf(request_.scene, settings);
    if (is_cancelled_) throw bake::Cancelled();

    bake::Execution execution{.threads = request_.threads, .on_progress = [this](const bake::Progress& progress) {
                                  const std::scoped_lock lock(mutex_);
                                  progress_.emplace(progress.stage, progress.done, progress.total);
                                  return !is_cancelled_;
                              }};
    if (!output.empty()) {
        execution.checkpoint = output.string() + ".checkpoint";
        for (const auto& written : {output, execution.checkpoint}) {
            bake::check_is_no_input(written, settings.files);
            bake::check_is_no_input(written, loaded.files);
        }
    }

    programs::Summary summary{.dropped_triangles = loaded.dropped_triangles, .load_seconds = seconds()};
    if (request_.dry_run) {
        summary.report = bake::diagnose(loaded.scene, settings);
    } else {
        bake::Baked baked = bake::bake(loaded.scene, settings, execution);
        summary.report = std::move(baked.report);
        file_ = std::move(baked.file);
    }
    if (!output.empty()) {
        bake::save(output, file_);
        std::error_code ignored;
        std::filesystem::remove(execution.checkpoint, ignored);
        summary.is_written = true;
    }
    summary.warnings = loaded.diagnostics;
    summary.warnings.insert(summary.warnings.end(), summary.report.diagnostics.begin(),
                            summary.report.diagnostics.end());
    summary.file_bytes = file_.size();
    summary.total_seconds = seconds();
    return programs::summary_as_json(summary, {.output = output});
}

std::optional<BakeJob::Progress> BakeJob::take_progress() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(progress_, std::nullopt);
}

}  // namespace libprobe::python
