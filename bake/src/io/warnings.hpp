#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "core/bytes.hpp"
#include "libprobe/bake/warning.hpp"

namespace libprobe::bake {

/// Users have these in their settings and scripts, so none is ever renamed, or removed once it is given no more.
inline constexpr auto warning_codes = std::to_array<std::string_view>(
    {"adaptive-unused",  "black-bake",       "blender-units",        "buried-reflection",  "buried-volume",
     "cache-unwritten",  "checkpoint-stale", "checkpoint-unwritten", "clipped-reflection", "collision-mesh",
     "default-daylight", "empty-level",      "empty-light-group",    "error-missed",       "extension-unread",
     "hidden-sky",       "lamp-enclosed",    "level-units",          "lightmap-overlap",   "lod-siblings",
     "no-light",         "no-lightmaps",     "occlusion-unused",     "solve-unfinished",   "stray-volume",
     "texture-unread",   "too-large",        "unmatched-pattern"});

/// Does not compile unless it is one of `warning_codes`.
struct WarningCode {
    consteval WarningCode(const char* code)
        : text(warning_codes.at(std::ranges::find(warning_codes, std::string_view(code)) - warning_codes.begin())) {}

    std::string_view text;
};

template <class... Values>
[[nodiscard]] Warning make_warning(WarningCode code, std::string_view subject, fmt::format_string<Values...> format,
                                   Values&&... values) {
    return {std::string(code.text), std::string(subject), fmt::vformat(format, fmt::make_format_args(values...))};
}

/// Throws Error unless each rule is a code, or a code, a colon and a pattern for the subject.
void validate_silence(std::span<const std::string> rules);

/// Marks the silenced `diagnostics` of a Report or a LoadedScene, and lists the others as its `warnings`.
template <class Owner>
void publish_warnings(Owner& owner, std::span<const std::string> rules) {
    owner.warnings.clear();
    for (Warning& warning : owner.diagnostics) {
        warning.is_silenced = is_silenced(warning, rules);
        if (!warning.is_silenced) owner.warnings.push_back(warning.message);
    }
}

/// Adds to its `diagnostics`.
template <class Owner, class... Values>
void warn(Owner& owner, WarningCode code, std::string_view subject, fmt::format_string<Values...> format,
          Values&&... values) {
    owner.diagnostics.push_back(make_warning(code, subject, format, std::forward<Values>(values)...));
}

void write_warnings(std::span<const Warning> warnings, ByteWriter& out);
/// None is silenced. Check `in` afterwards.
[[nodiscard]] std::vector<Warning> read_warnings(ByteReader& in);

}  // namespace libprobe::bake
