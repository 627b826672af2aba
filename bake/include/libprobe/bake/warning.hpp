#pragma once

#include <span>
#include <string>

namespace libprobe::bake {

/// Something that the level's author should know. docs/troubleshooting.md lists the codes.
struct Warning {
    std::string code;     ///< Such as "lamp-enclosed". It stays the same in later versions; the message may not.
    std::string subject;  ///< The node, light, volume, image or setting that it is about. Empty for the whole bake.
    std::string message;
    bool is_silenced = false;  ///< By Settings::silence.

    bool operator==(const Warning&) const = default;
};

/// Whether one of the rules of Settings::silence covers it.
[[nodiscard]] bool is_silenced(const Warning& warning, std::span<const std::string> rules);

}  // namespace libprobe::bake
