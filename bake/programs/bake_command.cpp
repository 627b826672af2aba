#include "bake_command.hpp"

#include <fmt/core.h>

#include <atomic>
#include <csignal>

#include "io/output_file.hpp"
#include "libprobe/bake/gltf.hpp"
#include "pipeline/pipeline.hpp"
#include "progress_display.hpp"
#include "summary.hpp"

namespace libprobe::programs {
namespace {

std::atomic<int> stop_signal = 0;

/// The first Ctrl-C or SIGTERM stops the bake in good order, and a second one at once.
void catch_stop_signals() {
    struct sigaction action {};
    action.sa_handler = [](int number) { stop_signal = number; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error that can be reported, like a full disk.
}

class Stopwatch {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

bake::Settings settings_for(const Options& options) {
    bake::Settings settings = options.settings.empty() ? bake::Settings{} : bake::load_settings(options.settings);
    if (options.spacing) settings.spacing = options.spacing;
    if (options.samples || options.error || options.max_samples) settings.samples = options.samples;
    settings.error = options.error.value_or(settings.error);
    settings.max_samples = options.max_samples.value_or(settings.max_samples);
    settings.seed = options.seed.value_or(settings.seed);
    settings.preview = options.preview;
    if (options.no_reflections) settings.reflection_probes = bake::no_reflection_probes;
    if (options.lightmaps && !settings.lightmaps) settings.lightmaps.emplace();
    return settings;
}

void check_output(const Options& options) {
    for (const auto& input : {options.scene, options.settings}) {
        std::error_code missing;
        if (std::filesystem::equivalent(input, options.output, missing)) {
            throw bake::Error(
                fmt::format("{} is an input of this bake. Give -o another file.", options.output.string()));
        }
    }
    bake::check_writable(options.output);
}

/// Prints the warnings that `summary` does not have yet, and adds them to it.
void warn(Summary& summary, const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
        if (std::ranges::find(summary.warnings, warning) != summary.warnings.end()) continue;
        fmt::print(stderr, "warning: {}\n", warning);
        summary.warnings.push_back(warning);
    }
}

void lead_bake(const Options& options, const bake::Scene& scene, const bake::Settings& settings, const bake::Plan& plan,
               Crew& crew, Summary& summary) {
    const std::string checkpoint_file = options.output.string() + ".checkpoint";
    bake::Checkpoint checkpoint(checkpoint_file, options.checkpoint_seconds);
    const bake::Fingerprint fingerprint = bake::fingerprint(scene, settings);
    bake::Bytes saved = crew.start(fingerprint, checkpoint.resume(fingerprint));
    warn(summary, checkpoint.warnings());
    if (!saved.empty()) fmt::print(stderr, "resuming from {}\n", checkpoint_file);

    catch_stop_signals();
    ProgressDisplay display;
    bake::Supervisor supervisor(crew.scheduler(), std::move(saved), &checkpoint, [&](const bake::Progress& progress) {
        display.show(progress);
        warn(summary, checkpoint.warnings());
        return stop_signal == 0;
    });
    const bake::World world(scene, plan.lighting, settings.materials);
    const bake::Baked baked = bake::run_pipeline(world, settings, plan, supervisor);
    summary.report = baked.report;
    summary.serial_seconds += supervisor.serial_seconds();
    summary.file_bytes = baked.file.size();
    display.wipe();
    warn(summary, baked.report.warnings);
    bake::save(options.output, baked.file);
    if (options.verify) summary.verified = verify_bake(world, settings, plan, baked, options.verify_points, supervisor);
    checkpoint.remove();
}

}  // namespace

void run_bake_command(const Options& options, Crew& crew) {
    const Stopwatch stopwatch;
    if (crew.is_leader() && !options.dry_run) check_output(options);
    const bake::Settings settings = settings_for(options);
    const bake::LoadedScene loaded = bake::load_gltf(options.scene, settings);
    const bake::Plan plan = bake::make_plan(loaded.scene, settings);

    if (!crew.is_leader()) {
        if (options.dry_run) return;
        bake::Supervisor supervisor(crew.scheduler(), crew.start(bake::fingerprint(loaded.scene, settings), {}),
                                    nullptr, {});
        const bake::World world(loaded.scene, plan.lighting, settings.materials);
        const bake::Baked baked = bake::run_pipeline(world, settings, plan, supervisor);
        if (options.verify) (void)verify_bake(world, settings, plan, baked, options.verify_points, supervisor);
        return;
    }

    Summary summary{.report = plan.report,
                    .dropped_triangles = loaded.dropped_triangles,
                    .target_error = plan.quality.error,
                    .places_reflections = !plan.reflection_probes,
                    .load_seconds = stopwatch.seconds()};
    summary.serial_seconds = summary.load_seconds;
    warn(summary, loaded.warnings);
    warn(summary, plan.report.warnings);
    if (!options.dry_run) lead_bake(options, loaded.scene, settings, plan, crew, summary);
    summary.total_seconds = stopwatch.seconds();
    fmt::print("{}", options.json ? summary_as_json(summary, options) : summary_as_text(summary, options));
}

int report_failure() {
    try {
        throw;
    } catch (const bake::Cancelled&) {
        fmt::print(stderr, "stopped: run the same command again to carry on from the checkpoint.\n");
        return 128 + stop_signal;
    } catch (const std::bad_alloc&) {
        fmt::print(stderr,
                   "error: out of memory. Use a wider spacing, larger lightmap texels, or fewer or smaller reflection "
                   "probes.\n");
    } catch (const std::exception& error) {
        fmt::print(stderr, "error: {}\n", error.what());
    }
    return 1;
}

}  // namespace libprobe::programs
