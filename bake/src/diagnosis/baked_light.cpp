#include "core/volume.hpp"
#include "diagnosis/diagnosis.hpp"
#include "diagnosis/examination.hpp"

namespace libprobe::bake {
namespace {

bool is_all_black(const Volume& volume) {
    for (std::size_t i = 0; i < volume.light.size(); ++i) {
        if (volume.light[i].c[0] != Rgb{}) return false;
    }
    return true;
}

bool explains_darkness(const Warning& warning, const std::string& volume) {
    if (warning.code == "stray-volume" || warning.code == "buried-volume") return warning.subject == volume;
    return warning.code == "no-light" || warning.code == "hidden-sky" || warning.code == "level-units";
}

void warn_of_darkness(const BakedLevel& level, const Plan& plan, Report& report) {
    // The default mix of light groups may be meant to be off.
    const auto is_off = [](const LightGroup& group) { return group.weight == Rgb{}; };
    if (std::ranges::any_of(plan.grouped.groups, is_off)) return;
    const auto is_indirect = [](const Light& light) { return light.mode == LightMode::indirect; };
    for (std::size_t i = 0; i < level.volumes.size(); ++i) {
        const Culprit volume = volume_culprit(plan, i);
        const auto explains = [&](const Warning& warning) { return explains_darkness(warning, volume.subject); };
        if (!is_all_black(*level.volumes[i]) || std::ranges::any_of(report.diagnostics, explains)) continue;
        warn(
            report, "black-bake", volume.subject,
            "{} is black: no light reaches any of its {} probes. Give that space a lamp or an opening, and check the "
            "lamps' range and the materials' colours.{}",
            volume.label, plan.volumes[i].grid.size(),
            std::ranges::any_of(plan.lighting.lights, is_indirect)
                ? " Probes hold only what an \"indirect\" light bounces: for its direct light, make its mode \"baked\"."
                : "");
    }
}

}  // namespace

void diagnose_baked_light(const BakedLevel& level, const Plan& plan, Report& report) {
    warn_of_darkness(level, plan, report);
    if (constexpr float garbled = 0.25f; report.mean_quantization_error > garbled) {
        warn(report, "error-missed", "encoding",
             "packing the probes into 32 bits puts them {:.0f}% off on average. Check the units of the sky and the "
             "lights, or set \"encoding\": \"float\".",
             100 * report.mean_quantization_error);
    }
    // The solve's part of the error has a warning of its own.
    constexpr float far_off = 2;
    const float target = plan.quality.error;
    if (target > 0 && !report.is_preview && report.gather_error > far_off * target) {
        warn(report, "error-missed", "error",
             "the probes ended at an error of {:.3g}% RMS, where {:.3g}% was asked for: {} stopped at a max_samples of "
             "{}. Raise max_samples or darkest_lux, or widen the openings that the light comes through.",
             100 * report.rms_error, 100 * target, report.capped_probes, plan.quality.max_samples);
    }
}

}  // namespace libprobe::bake
