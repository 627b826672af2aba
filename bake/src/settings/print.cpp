#include "settings/print.hpp"

#include <fmt/core.h>

namespace libprobe::bake {

std::string to_settings_text(const Vec3& v) {
    return fmt::format("[{}, {}, {}]", v.x, v.y, v.z);
}

std::string to_settings_text(std::span<const ReflectionPlacement> probes) {
    std::string text = "\"reflection_probes\": [";
    for (const ReflectionPlacement& probe : probes) {
        text += fmt::format("\n  {{\"position\": {}, \"resolution\": {}", to_settings_text(probe.position),
                            probe.resolution);
        if (probe.box) {
            text += fmt::format(R"(, "box": {{"min": {}, "max": {}}})", to_settings_text(probe.box->min),
                                to_settings_text(probe.box->max));
        }
        text += &probe == &probes.back() ? "}\n" : "},";
    }
    return text + "]";
}

}  // namespace libprobe::bake
