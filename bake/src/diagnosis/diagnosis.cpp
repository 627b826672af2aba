#include "diagnosis/diagnosis.hpp"

#include "diagnosis/examination.hpp"

namespace libprobe::bake {

void diagnose_level(const World& world, const Settings& settings, Plan& plan) {
    if (!world.geometry().bounds().isEmpty()) {
        const Examination level(world.space(), settings, plan);
        const std::optional<Warning> units = check_level_units(level);
        for (const std::optional<Warning>& warning : {units, check_lamp_units(level)}) {
            if (!warning) continue;
            plan.report.diagnostics.push_back(*warning);
            if (!is_silenced(*warning, settings.silence)) plan.blockers.push_back(*warning);
        }
        // Every other rule measures in metres, and would only echo a fault of the units.
        if (!units && !warn_of_tiny_level(level, plan.report)) {
            warn_of_hidden_sky(level, plan.report);
            warn_of_enclosed_lamps(level, plan.report);
            warn_of_stray_volumes(level, plan.report);
        }
    }
    publish_warnings(plan.report, settings.silence);
}

std::string reasons_to_stop(const Plan& plan) {
    std::string reasons;
    for (const Warning& warning : plan.blockers)
        reasons += fmt::format("{}{} [{}]", reasons.empty() ? "" : "\n       ", warning.message, warning.code);
    return reasons;
}

void diagnose_dry_run(const Scene& scene, const Settings& settings, Plan& plan) {
    try {
        check_memory(scene, plan);
    } catch (const Error& shortage) {
        warn(plan.report, "too-large", "", "{}", shortage.what());
    }
    try {
        check_memory(scene);
    } catch (const Error&) {
        return publish_warnings(plan.report, settings.silence);
    }
    diagnose_level(World(scene, plan.lighting, settings), settings, plan);
}

}  // namespace libprobe::bake
