#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/lightmap_chunks.hpp"
#include "export/export.hpp"

namespace libprobe::bake {

/// A light whose direct light is not baked, so that the engine draws it.
struct DrawnLamp {
    Light light;
    std::optional<std::uint32_t> node;  ///< Of the glTF file, if it is one of its own.
};

/// What an engine draws beside the baked light, in the mix that is exported.
struct DrawnLight {
    Sky sky;
    std::vector<DrawnLamp> lamps;
    std::map<std::uint32_t, Rgb> emission_by_node;  ///< What multiplies it, where that is not 1.
    Box bounds;                                     ///< Of the level's triangles.
};

/// The glTF level that an export's lightmaps belong to, loaded and lit as it was for the bake.
struct BakedScene {
    /// `level` is the light of `baked` in `mix`. Throws Error if it has no lightmaps, or if the meshes, the lamps or
    /// the `given` settings are not those of the bake.
    BakedScene(const BakedFile& baked, const BakedLevel& level, const GltfSource& gltf,
               const std::optional<Settings>& given, const GroupChoice& mix, std::vector<std::string>& warnings);

    GltfSource source;
    std::vector<std::filesystem::path> inputs;  ///< It, the settings, and all files that they name.
    const BakedLightmaps& lightmaps;
    Settings settings;
    Scene scene;
    DrawnLight drawn;
    bool has_small_sky = false;  ///< Its image is the copy that the bake holds.
};

}  // namespace libprobe::bake
