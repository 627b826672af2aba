#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/baked_level.hpp"

namespace libprobe::bake {

/// docs/export.md has the layouts.
enum class ExportFormat { json, ktx2, exr, three, bevy };

struct ExportReport {
    std::vector<std::string> files;  ///< Within the folder. The last is the JSON file that lists the rest.
    std::vector<std::string> warnings;
};

/// Makes `folder` if it is not there, and replaces each file in one step. Throws Error.
ExportReport export_level(const BakedLevel& level, ExportFormat format, const std::filesystem::path& folder);

/// `--to gltf`: the pages, and `scene` again with its lightmap coordinates.
ExportReport export_lit_level(const BakedLightmaps& lightmaps, const std::filesystem::path& scene, bool use_zstd,
                              const std::filesystem::path& folder);

}  // namespace libprobe::bake
