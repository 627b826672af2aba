#include "baker/exporting.hpp"

#include <array>

#include "export/export.hpp"
#include "mix_request.hpp"

namespace libprobe::viewer {

std::span<const ExportTarget> export_targets() {
    // In the order of bake::ExportFormat.
    static constexpr std::array<ExportTarget, 7> targets{{
        {"json", "Light probes as numbers"},
        {"ktx2", "Light probes and cubemaps as textures"},
        {"exr", "Reflection probes as images"},
        {"three", "For three.js"},
        {"bevy", "For Bevy, with the level if it has lightmaps", false, true},
        {"gltf", "The level with its lightmaps", true, true},
        {"godot", "A lit scene for Godot 4", true},
    }};
    return targets;
}

Exported export_light(const ExportRequest& request, const ExportSource& source) {
    const auto format = static_cast<bake::ExportFormat>(request.target);
    const ExportTarget& target = export_targets()[request.target];
    BakedLevel level = *(source.mix ? mixed_level(source.baked, *source.mix) : source.baked).snapshot();
    if (!source.mix) level.groups = nullptr;
    if (!request.with_reflections && format != bake::ExportFormat::exr) level.reflection_probes.clear();

    bake::ExportOptions options{.probes_file = source.baked_file, .hour = source.hour};
    if (target.needs_lightmaps || (format == bake::ExportFormat::bevy && level.lightmaps)) {
        options.scene = source.scene;
        options.settings = source.settings;
        options.use_zstd = request.use_zstd && target.takes_zstd;
    }
    for (std::size_t i = 0; source.mix && i < source.mix->size(); ++i)
        options.weights.emplace(source.mix->name(i), source.mix->weight(i));
    if (!parts_to_export(format, options).lightmaps) level.lightmaps = nullptr;
    const bake::ExportReport report = export_level(level, format, request.folder, options);
    return {report.files.size(), report.warnings};
}

}  // namespace libprobe::viewer
