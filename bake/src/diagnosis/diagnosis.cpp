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

}  // namespace libprobe::bake
