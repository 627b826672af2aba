#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "export/export.hpp"
#include "inspect/level_inspector.hpp"

namespace libprobe::bake {

/// The glTF level that an export's lightmaps belong to.
struct BakedScene {
    /// Throws Error if `level` has no lightmaps, or if they are of another scene.
    BakedScene(const BakedLevel& level, const ExportOptions& options);

    std::filesystem::path file;
    std::vector<std::filesystem::path> inputs;  ///< It, the settings, and all files that they name.
    const BakedLightmaps& lightmaps;
    Settings settings;
    Scene scene;
};

/// What an engine draws beside the baked light, in the mix that is exported.
struct DrawnLight {
    Sky sky;
    std::vector<Light> lights;                      ///< Those that shine, and whose direct light is not baked.
    std::map<std::uint32_t, Rgb> emission_by_node;  ///< What multiplies it, where that is not 1.
    Box bounds;                                     ///< Of the level's triangles.
};

[[nodiscard]] DrawnLight drawn_light(const BakedScene& baked, const ExportOptions& options,
                                     std::vector<std::string>& warnings);

}  // namespace libprobe::bake
