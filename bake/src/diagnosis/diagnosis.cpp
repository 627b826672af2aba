#include "diagnosis/diagnosis.hpp"

#include "diagnosis/examination.hpp"

namespace libprobe::bake {

void diagnose_level(const World& world, const Settings& settings, Plan& plan) {
    if (!world.geometry().bounds().isEmpty()) {
        const Examination level(world.space(), settings, plan);
        // Every other rule measures in metres, and would only echo this one.
        if (!warn_of_units(level, plan.report)) {
            warn_of_hidden_sky(level, plan.report);
            warn_of_enclosed_lamps(level, plan.report);
            warn_of_stray_volumes(level, plan.report);
        }
    }
    publish_warnings(plan.report, settings.silence);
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
    diagnose_level(World(scene, plan.lighting, settings.materials), settings, plan);
}

}  // namespace libprobe::bake
