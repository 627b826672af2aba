#include "reference.hpp"

namespace libprobe::viewer {

RadianceImage trace_reference(const Level& level, const bake::GroupChoice& groups, const View& view, Size size,
                              std::uint32_t samples, unsigned threads) {
    bake::Scene scene = level.scene;
    if (view.character.visible) {
        scene.instances.push_back({.mesh = static_cast<std::uint32_t>(scene.meshes.size())});
        scene.meshes.push_back(view.character.mesh());
        scene.meshes.back().material = static_cast<std::uint32_t>(scene.materials.size());
        scene.materials.push_back(view.character.material());
    }
    bake::Settings settings = level.settings;
    settings.materials = view.switches.specular ? bake::MaterialModel::pbr : bake::MaterialModel::diffuse;
    const Matrix3 direction_from_screen = view.camera.direction_from_screen(size.aspect());
    const auto ray_of = [&](std::size_t pixel, const Vector2& within) {
        const std::size_t column = pixel % size.width, row = pixel / size.width;
        const Vector3 screen(2 * (column + within.x()) / size.width - 1, 2 * (row + within.y()) / size.height - 1, 1);
        return bake::Ray{view.camera.eye, (direction_from_screen * screen).normalized()};
    };
    return {size, bake::LevelInspector(scene, settings, groups).trace_pixels(size.area(), ray_of, samples, threads)};
}

}  // namespace libprobe::viewer
