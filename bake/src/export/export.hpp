#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/file_format.hpp"

namespace libprobe::bake {

/// docs/export.md has the layouts.
enum class ExportFormat { json, ktx2, exr, three, bevy, gltf, godot };

struct ExportOptions {
    /// What the level was read from. Neither it nor any other input is ever replaced.
    std::filesystem::path probes_file;
    /// The glTF file that was baked, and the bake's settings. `gltf` and `godot` need the first, and `bevy` takes it.
    std::filesystem::path scene, settings;
    bool use_zstd = false;  ///< For the lightmaps of `gltf` and `bevy`.
    /// The mix that the level already holds, for the scene's lamps, sky and emitters. What it leaves out is as in the
    /// settings.
    std::map<std::string, Rgb> weights;
    std::optional<float> hour;
};

struct ExportReport {
    std::vector<std::string> files;  ///< Within the folder. The last is the JSON file that lists the rest.
    std::vector<std::string> warnings;
};

/// What export_level() uses of a baked file.
[[nodiscard]] FileParts parts_to_export(ExportFormat format, const ExportOptions& options);

/// Makes `folder` if it is not there, and replaces each file in one step. Throws Error, and then for any reason but a
/// failing disk has written nothing.
ExportReport export_level(const BakedLevel& level, ExportFormat format, const std::filesystem::path& folder,
                          const ExportOptions& options = {});

}  // namespace libprobe::bake
