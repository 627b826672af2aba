#include "settings/print.hpp"

#include <fmt/core.h>

#include "core/turned_box.hpp"

namespace libprobe::bake {
namespace {

/// In degrees, where that reads back as the same.
std::string rotation_text(const Quaternion& rotation) {
    const auto [x, y, z, w] = rotation;
    const float degrees = std::round(200 * std::atan2(y, w) * (180 / pi)) / 100;
    return yaw_in_degrees(degrees) == rotation ? fmt::format("{}", degrees)
                                               : fmt::format("[{}, {}, {}, {}]", x, y, z, w);
}

}  // namespace

std::string to_settings_text(const Vec3& v) {
    return fmt::format("[{}, {}, {}]", v.x, v.y, v.z);
}

std::string to_settings_text(std::span<const ReflectionPlacement> probes) {
    std::string text = "\"reflection_probes\": [";
    for (const ReflectionPlacement& probe : probes) {
        text += fmt::format("\n  {{\"position\": {}, \"resolution\": {}", to_settings_text(probe.position),
                            probe.resolution);
        if (const auto& box = probe.turned_box) {
            text +=
                fmt::format(R"(, "turned_box": {{"center": {}, "size": {}, "rotation": {}}})",
                            to_settings_text(box->center), to_settings_text(box->size), rotation_text(box->rotation));
        } else if (probe.box) {
            text += fmt::format(R"(, "box": {{"min": {}, "max": {}}})", to_settings_text(probe.box->min),
                                to_settings_text(probe.box->max));
        }
        text += &probe == &probes.back() ? "}\n" : "},";
    }
    return text + "]";
}

}  // namespace libprobe::bake
