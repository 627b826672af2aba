#include "bake_command.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "bake_stamp.hpp"
#include "console.hpp"
#include "diagnosis/diagnosis.hpp"
#include "io/fail.hpp"
#include "io/output_file.hpp"
#include "libprobe/bake/gltf.hpp"
#include "pipeline/pipeline.hpp"
#include "progress_display.hpp"
#include "summary.hpp"
#include "warning_log.hpp"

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
    settings.silence.insert(settings.silence.end(), options.silence.begin(), options.silence.end());
    return settings;
}

std::string checkpoint_of(const Options& options) {
    return options.output.string() + ".checkpoint";
}

void spare_inputs(const Options& options, std::span<const std::filesystem::path> inputs) {
    bake::check_is_no_input(options.output, inputs);
    bake::check_is_no_input(checkpoint_of(options), inputs);
}

void follow_bake(const Options& options, Crew& crew) {
    const bake::Settings settings = settings_for(options);
    const bake::Scene scene = bake::load_gltf(options.scene, settings).scene;
    const bake::Plan plan = bake::make_plan(scene, settings);
    bake::check_memory(scene, plan);
    const bake::World world(scene, plan.lighting, settings);
    auto saved = crew.start(bake::fingerprint(scene, settings), std::nullopt);
    if (!saved) return;
    bake::Supervisor supervisor(crew.scheduler(), std::move(*saved), nullptr, {});
    const bake::Baked baked = bake::run_pipeline(world, settings, plan, supervisor);
    if (options.verify) (void)verify_bake(world, settings, plan, baked, options.verify_points, supervisor);
}

class Leader {
public:
    Leader(const Options& options, Crew& crew) : options_(options), crew_(crew) {
        if (!options.dry_run) {
            spare_inputs(options, settings_.files);
            spare_inputs(options, loaded_.files);
        }
        summary_.serial_seconds = summary_.load_seconds = stopwatch_.seconds();
    }

    int run() {
        log_.add(loaded_.diagnostics);
        std::optional<bake::World> world;
        if (options_.dry_run) {
            bake::diagnose_dry_run(loaded_.scene, settings_, plan_);
        } else {
            bake::check_memory(loaded_.scene, plan_);
            bake::diagnose_level(world.emplace(loaded_.scene, plan_.lighting, settings_), settings_, plan_);
        }
        bake::within(options_.scene.string(), [&] { bake::stop_if_in_doubt(plan_); });
        log_.add(plan_.report.diagnostics);
        summary_.report = plan_.report;

        if (!options_.dry_run || options_.if_changed) fingerprint_ = bake::fingerprint(loaded_.scene, settings_);
        if (const auto stamp = options_.if_changed ? read_stamp(options_.output) : std::nullopt;
            stamp && stamp->fingerprint == fingerprint_) {
            log_.add(stamp->warnings);
            summary_.is_up_to_date = true;
            summary_.file_bytes = std::filesystem::file_size(options_.output);
        }
        if (world && !summary_.is_up_to_date && !objects()) {
            bake_and_save(*world);
        } else if (world) {
            crew_.start(fingerprint_, std::nullopt);
        }
        return report();
    }

private:
    [[nodiscard]] bool objects() const { return options_.strict && log_.faults() > 0; }

    void bake_and_save(const bake::World& world) {
        bake::Checkpoint checkpoint(checkpoint_of(options_), options_.checkpoint_seconds);
        bake::Bytes saved = crew_.start(fingerprint_, checkpoint.resume(fingerprint_)).value_or(bake::Bytes());
        log_.add(checkpoint.take_warnings());
        if (!saved.empty()) print_log(fmt::format("resuming from {}\n", checkpoint_of(options_)));

        catch_stop_signals();
        ProgressDisplay display;
        const double preparing = stopwatch_.seconds() - summary_.load_seconds;
        bake::Supervisor supervisor(crew_.scheduler(), std::move(saved), &checkpoint,
                                    [&](const bake::Progress& progress) {
                                        display.show(progress);
                                        log_.add(checkpoint.take_warnings());
                                        return stop_signal == 0;
                                    });
        bake::Baked baked = bake::run_pipeline(world, settings_, plan_, supervisor);
        display.wipe();
        summary_.is_baked = true;
        summary_.report = baked.report;
        summary_.report.seconds.front().seconds += preparing;
        summary_.serial_seconds += preparing + supervisor.serial_seconds();

        const auto found = std::span(baked.report.diagnostics).subspan(plan_.report.diagnostics.size());
        log_.add(found);
        if (!objects()) {
            baked.file = with_stamp(baked.file, {fingerprint_, {found.begin(), found.end()}});
            bake::save_making_room(options_.output, baked.file, [&] { return checkpoint.give_way(baked.file.size()); });
            summary_.is_written = true;
            summary_.file_bytes = baked.file.size();
        }
        if (options_.verify)
            summary_.verified = verify_bake(world, settings_, plan_, baked, options_.verify_points, supervisor);
        if (summary_.is_written) checkpoint.remove();
    }

    int report() {
        summary_.warnings = log_.all();
        summary_.total_seconds = stopwatch_.seconds();
        print_result(options_.json ? summary_as_json(summary_, options_) : summary_as_text(summary_, options_));
        if (!objects()) return 0;
        print_log(
            fmt::format("error: --strict allows no warning, and there {}. Nothing was written. Mend each, or name "
                        "its code with --silence.\n",
                        log_.faults() == 1 ? "is one" : fmt::format("are {}", log_.faults())));
        return 1;
    }

    const Stopwatch stopwatch_;
    const Options& options_;
    Crew& crew_;
    const bake::Settings settings_ = settings_for(options_);
    const bake::LoadedScene loaded_ = bake::load_gltf(options_.scene, settings_);
    bake::Plan plan_ = bake::make_plan(loaded_.scene, settings_);
    bake::Fingerprint fingerprint_ = 0;
    WarningLog log_{settings_.silence};
    Summary summary_{.dropped_triangles = loaded_.dropped_triangles,
                     .target_error = plan_.quality.error,
                     .places_reflections = !plan_.reflection_probes};
};

}  // namespace

void guard_standard_streams() {
    std::signal(SIGPIPE, SIG_IGN);
    // The next file to be opened would take a closed stream's number, and then its text. Writes to this one fail.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
    }
}

int run_bake_command(const Options& options, Crew& crew) {
    if (!crew.is_leader()) {
        if (!options.dry_run) follow_bake(options, crew);
        return 0;
    }
    if (!options.dry_run) {
        spare_inputs(options, std::array{options.scene, options.settings});
        bake::check_writable(options.output);
    }
    return Leader(options, crew).run();
}

int report_failure() {
    try {
        throw;
    } catch (const bake::Cancelled&) {
        print_log("stopped: run the same command again to carry on from the checkpoint.\n");
        return 128 + stop_signal;
    } catch (const std::bad_alloc&) {
        print_log(
            "error: out of memory. Use a simpler level, a wider spacing, larger lightmap texels, or fewer or smaller "
            "reflection "
            "probes.\n");
    } catch (const std::exception& error) {
        print_log(fmt::format("error: {}\n", error.what()));
    }
    return 1;
}

}  // namespace libprobe::programs
