#include "bake_command.hpp"

#include <utility>

#include "console.hpp"
#include "platform/process.hpp"

namespace libprobe::programs {
namespace {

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

}  // namespace

int run_bake_command(const Options& options, ProgressDisplay& display, bake::Crew* crew, bool prints) {
    bool catches_signals = false;
    const auto on_progress = [&](const bake::Progress& progress) {
        // Until there is work to save, a signal may as well end the process at once.
        const bool is_baking = progress.stage != "loading" && progress.stage != "preparing";
        if (is_baking && !std::exchange(catches_signals, true)) bake::platform::catch_stop_signals();
        display.show(progress);
        return bake::platform::stop_signal() == 0;
    };
    bake::Job job(
        options.scene, settings_for(options),
        {.output = options.output,
         .execution{
             .threads = options.threads, .on_progress = on_progress, .checkpoint_seconds = options.checkpoint_seconds},
         .verify_points = options.verify ? options.verify_points : 0,
         .strict = options.strict,
         .if_changed = options.if_changed,
         .on_log = [&](std::string_view line) { display.log(line); },
         .crew = crew});
    const auto print_report = [&] {
        display.wipe();
        if (prints) print_result(options.json ? to_json(job.report()) : to_text(job.report()));
    };
    try {
        options.dry_run ? job.examine() : (void)job.bake();
    } catch (const bake::Rejected&) {
        if (!job.report().fails_strict) throw;
        print_report();
        return report_failure(display);
    }
    print_report();
    return 0;
}

int report_failure(ProgressDisplay& display) {
    try {
        throw;
    } catch (const bake::Cancelled&) {
        display.log("stopped: run the same command again to carry on from the checkpoint.");
        return 128 + bake::platform::stop_signal();
    } catch (const std::bad_alloc&) {
        display.fail(bake::out_of_memory_message);
    } catch (const std::exception& error) {
        display.fail(error.what());
    }
    return 1;
}

}  // namespace libprobe::programs
