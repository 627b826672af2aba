#include "reference.hpp"

#include "libprobe/vector_math.hpp"

namespace libprobe::viewer {
namespace {

bake::Settings reference_settings(const Session& session, const View& view) {
    bake::Settings settings = session.settings();
    settings.materials = view.switches.specular ? bake::MaterialModel::pbr : bake::MaterialModel::diffuse;
    return settings;
}

std::vector<Rgb> trace_view(const bake::LevelInspector& world, const Camera& camera, Size size,
                            std::uint32_t first_path, std::uint32_t paths, unsigned threads) {
    const Matrix3 direction_from_screen = camera.direction_from_screen(size.aspect());
    const auto ray_of = [&](std::size_t pixel, float x, float y) {
        const std::size_t column = pixel % size.width, row = pixel / size.width;
        const Vector3 screen(2 * (column + x) / size.width - 1, 2 * (row + y) / size.height - 1, 1);
        return bake::LevelInspector::Ray{to_vec3(camera.eye), to_vec3((direction_from_screen * screen).normalized())};
    };
    return world.trace_pixels(size.area(), ray_of, first_path, paths, threads);
}

}  // namespace

RadianceImage trace_reference(const Session& session, const View& view, Size size, std::uint32_t paths) {
    bake::Scene scene = session.level()->scene;
    if (view.shows_character()) {
        scene.instances.push_back({.mesh = static_cast<std::uint32_t>(scene.meshes.size())});
        scene.meshes.push_back(view.character.mesh());
        scene.meshes.back().material = static_cast<std::uint32_t>(scene.materials.size());
        scene.materials.push_back(view.character.material());
    }
    const bake::LevelInspector world(scene, reference_settings(session, view), session.groups().choice());
    return {size, trace_view(world, view.camera, size, 0, paths, session.sources().threads)};
}

/// The level in one light. The first thread that needs it readies it for rays, and it serves every camera.
class LiveReference::Subject {
public:
    Subject(const Session& session, const View& view)
        : level_(session.level()), settings_(reference_settings(session, view)), groups_(session.groups().choice()) {}

    const bake::LevelInspector& world() {
        const std::scoped_lock lock(mutex_);
        return world_ ? *world_ : world_.emplace(level_->scene, settings_, groups_);
    }

private:
    std::shared_ptr<const Level> level_;
    bake::Settings settings_;
    bake::GroupChoice groups_;
    std::mutex mutex_;
    std::optional<bake::LevelInspector> world_;
};

bool LiveReference::follow(const Session& session, const View& view, Size size, bool may_start) {
    const std::shared_ptr<const RadianceImage> before = image_;
    if (!subject_ || lighting_revision_ != session.lighting_revision() || is_specular_ != view.switches.specular) {
        subject_ = std::make_shared<Subject>(session, view);
        lighting_revision_ = session.lighting_revision();
        is_specular_ = view.switches.specular;
        stop();
    }
    if (view.camera != camera_ || size != size_) stop();
    if (size != size_ && may_start) {
        camera_ = view.camera;
        size_ = size;
        start(session.sources().threads);
    }
    job_.poll();
    return image_ != before;
}

void LiveReference::stop() {
    job_.cancel();
    image_ = nullptr;
    paths_ = 0;
    size_ = {};
}

void LiveReference::start(unsigned threads) {
    job_.start("Reference", [this, subject = subject_, camera = camera_, size = size_, most = most_paths_,
                             threads](Background::Link& link) {
        RadianceImage mean{size, std::vector<Rgb>(size.area())};
        for (std::uint32_t paths = 1, shown = 0; paths <= most && link.report({"Reference"}); ++paths) {
            const std::vector<Rgb> pass = trace_view(subject->world(), camera, size, paths - 1, 1, threads);
            for (std::size_t i = 0; i < pass.size(); ++i)
                mean.pixels[i] = mean.pixels[i] * (1 - 1.0f / paths) + pass[i] * (1.0f / paths);
            // Each image costs the window a frame, and a few more paths in many do not show.
            if (paths < most && paths <= shown + shown / 4) continue;
            shown = paths;
            link.post([this, image = std::make_shared<RadianceImage>(mean), paths] { image_ = image, paths_ = paths; });
        }
    });
}

}  // namespace libprobe::viewer
