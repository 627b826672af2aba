#include "level.hpp"

#include "libprobe/bake/error.hpp"

namespace libprobe::viewer {
namespace {

bake::Settings read_settings(const Sources& sources) {
    bake::Settings settings = sources.settings.empty() ? bake::Settings{} : bake::load_settings(sources.settings);
    if (sources.spacing) settings.spacing = sources.spacing;
    if (sources.samples) settings.samples = sources.samples;
    if (sources.lightmaps && !settings.lightmaps) settings.lightmaps.emplace();
    return settings;
}

bake::Scene read_scene(const Sources& sources, bake::Settings settings, const Log& log,
                       std::vector<std::filesystem::path>& files) {
    settings.materials = bake::MaterialModel::pbr;  // The viewer shades with every map, whatever the bake used.
    settings.lightmaps.emplace();                   // And any file that it opens later may have lightmaps.
    bake::LoadedScene loaded = bake::load_gltf(sources.scene, settings);
    for (const std::string& warning : loaded.warnings) log("warning: " + warning);
    files.insert(files.end(), loaded.files.begin(), loaded.files.end());
    return std::move(loaded.scene);
}

}  // namespace

Level::Level(const Sources& sources, const Log& log)
    : settings(read_settings(sources)),
      files(settings.files),
      scene(read_scene(sources, settings, log, files)),
      world(scene, settings) {
    if (world.bounds().isEmpty()) throw bake::Error(sources.scene.string() + ": the scene has no triangles to show.");
    if (world.has_default_daylight()) {
        log("warning: nothing in the scene emits light, so a plain daylight is used. Give the bake's settings with "
            "-c.");
    }
}

}  // namespace libprobe::viewer
