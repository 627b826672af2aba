#include "level.hpp"

#include <algorithm>

#include "libprobe/bake/error.hpp"

namespace libprobe::viewer {

bake::LoadedScene load_scene(const std::filesystem::path& file, bake::Settings settings) {
    settings.materials = bake::MaterialModel::pbr;
    settings.lightmaps.emplace();
    return bake::load_gltf(file, settings);
}

bool load_alike(const bake::Settings& a, const bake::Settings& b) {
    const auto same_group = [](const bake::LightGroup& x, const bake::LightGroup& y) {
        return x.name == y.name && x.nodes == y.nodes;
    };
    const auto same_rule = [](const bake::LampRule& x, const bake::LampRule& y) {
        return x.nodes == y.nodes && x.mode == y.mode && x.occlusion_channel == y.occlusion_channel;
    };
    return a.exclude_nodes == b.exclude_nodes && a.no_shadow_nodes == b.no_shadow_nodes &&
           a.keep_nodes == b.keep_nodes && a.unit_scale == b.unit_scale &&
           a.material_overrides == b.material_overrides && a.node_overrides == b.node_overrides &&
           std::ranges::equal(a.light_groups, b.light_groups, same_group) &&
           std::ranges::equal(a.scene_lights.lamps, b.scene_lights.lamps, same_rule);
}

Level::Level(const std::filesystem::path& file, const bake::Settings& settings)
    : bake::LoadedScene(load_scene(file, settings)), world(scene, settings) {
    if (world.bounds().isEmpty()) throw bake::Error(path_text(file) + ": the scene has no triangles to show.");
}

}  // namespace libprobe::viewer
