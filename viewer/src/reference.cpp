#include "reference.hpp"

#include "schedule/thread_scheduler.hpp"
#include "trace/tracer.hpp"

namespace libprobe::viewer {

RadianceImage trace_reference(const Level& level, const View& view, Size size, std::uint32_t samples,
                              unsigned threads) {
    bake::Scene scene = level.scene;
    if (view.character.visible) {
        scene.instances.push_back({.mesh = static_cast<std::uint32_t>(scene.meshes.size())});
        scene.meshes.push_back(view.character.mesh());
        scene.meshes.back().material = static_cast<std::uint32_t>(scene.materials.size());
        scene.materials.push_back(view.character.material());
    }
    bake::Settings settings = level.settings;
    settings.materials = view.switches.specular ? bake::MaterialModel::pbr : bake::MaterialModel::diffuse;
    const bake::Geometry geometry(scene);
    const bake::Tracer tracer(geometry, settings);
    const Matrix3 direction_from_screen = view.camera.direction_from_screen(size.aspect());

    const auto trace_pixel = [&](std::size_t pixel) {
        const std::size_t column = pixel % size.width, row = pixel / size.width;
        Color sum = Color::Zero();
        for (std::uint32_t i = 0; i < samples; ++i) {
            bake::Sampler sampler(bake::mix_seed(settings.seed, pixel), i);
            const Vector2 within = sampler.next_2d();
            const Vector3 screen(2 * (column + within.x()) / size.width - 1, 2 * (row + within.y()) / size.height - 1,
                                 1);
            const bake::CameraSample sample =
                tracer.trace_camera_ray({view.camera.eye, (direction_from_screen * screen).normalized()}, sampler);
            sum += sample.emitted + sample.direct + sample.indirect;
        }
        return bake::to_rgb(sum / samples);
    };
    bake::ThreadScheduler scheduler(threads);
    return {size, bake::map_items(scheduler, "reference", size.area(), 64, trace_pixel)};
}

}  // namespace libprobe::viewer
