#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "libprobe/runtime/light_mix.hpp"

namespace libprobe::viewer {

/// One choice of `probe-export --to`.
struct ExportTarget {
    const char* name;
    const char* description;
    bool needs_lightmaps = false;
    bool takes_zstd = false;
};

[[nodiscard]] std::span<const ExportTarget> export_targets();

struct ExportRequest {
    std::size_t target = 0;
    std::filesystem::path folder;
    bool with_reflections = true, use_zstd = false;
};

struct ExportSource {
    runtime::ProbeSet baked;
    std::filesystem::path scene, settings, baked_file;  ///< The last two may be empty.
    std::optional<runtime::LightMix> mix;               ///< Unset: the default one.
    std::optional<float> hour;
};

struct Exported {
    std::size_t files = 0;
    std::vector<std::string> warnings;
};

[[nodiscard]] Exported export_light(const ExportRequest& request, const ExportSource& source);

}  // namespace libprobe::viewer
