#include "bake_command.hpp"

#include <thread>
#include <utility>

#include "console.hpp"
#include "libprobe/bake/file_watch.hpp"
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

/// `watch` may be null. If not, it is told of the files that the settings name, and any change stops the bake.
int bake_once(const Options& options, ProgressDisplay& display, bake::Crew* crew, bool prints, bake::FileWatch* watch) {
    bool catches_signals = watch != nullptr;
    const auto on_progress = [&](const bake::Progress& progress) {
        // Until there is work to save, a signal may as well end the process at once.
        const bool is_baking = progress.stage != "loading" && progress.stage != "preparing";
        if (is_baking && !std::exchange(catches_signals, true)) bake::platform::catch_stop_signals();
        display.show(progress);
        return bake::platform::stop_signal() == 0 && (watch == nullptr || !watch->has_changed());
    };
    const bake::Settings settings = settings_for(options);
    if (watch != nullptr) watch->add(settings.files);
    bake::Job job(
        options.scene, settings,
        {.output = options.output,
         .execution{
             .threads = options.threads, .on_progress = on_progress, .checkpoint_seconds = options.checkpoint_seconds},
         .verify_points = options.verify ? options.verify_points : 0,
         .strict = options.strict,
         .if_changed = options.if_changed,
         .on_log = [&](std::string_view line) { display.log(line); },
         .crew = crew,
         .incremental = options.incremental || options.watch});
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

/// A failure is only reported, since it may be that of a file which is still being written.
int bake_at_each_save(const Options& options, ProgressDisplay& display) {
    bake::platform::catch_stop_signals();
    bake::FileWatch watch;
    watch.add({&options.settings, 1});
    while (bake::platform::stop_signal() == 0) {
        watch.add_level(options.scene);
        try {
            (void)bake_once(options, display, nullptr, true, &watch);
        } catch (const bake::Error&) {
            if (!watch.has_changed()) (void)report_failure(display);
        }
        if (bake::platform::stop_signal() != 0) break;
        if (!watch.has_changed()) display.log("watching: save an input to bake again, or press Ctrl-C to stop.");
        while (bake::platform::stop_signal() == 0 && !watch.take_change())
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    display.wipe();
    return 128 + bake::platform::stop_signal();
}

}  // namespace

int run_bake_command(const Options& options, ProgressDisplay& display, bake::Crew* crew, bool prints) {
    return options.watch && crew == nullptr ? bake_at_each_save(options, display)
                                            : bake_once(options, display, crew, prints, nullptr);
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
