#include "defaults/draft_level.hpp"
#include "diagnosis/diagnosis.hpp"

namespace libprobe::bake {
namespace {

/// If not, a bake will say so, and a dry run may be meant for a larger machine.
bool has_room_for_rays(const Scene& scene) {
    try {
        check_memory(scene);
        return true;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

DraftLevel::DraftLevel(gltf::ReadLevel& read, const Settings& given)
    : scene(read.loaded.scene), settings(given), hints(read.hints), geometry(scene, {}, {.is_draft = true}) {}

void DraftLevel::set_blocking(TriangleId id, Blocking blocking) {
    blocking_[id.instance].resize(scene.meshes[scene.instances[id.instance].mesh].triangles.size());
    blocking_[id.instance][id.triangle] = blocking;
}

void DraftLevel::note(const char* rule, std::uint32_t instance, std::string_view what) {
    if (noted_.emplace(rule, node_number(scene, instance)).second)
        scene.defaults.push_back({rule, labels_.subject(instance), labels_.label(instance) + ' ' + std::string(what)});
}

void DraftLevel::finish() {
    for (std::size_t i = 0; i < blocking_.size(); ++i) {
        if (blocking_[i].empty()) continue;
        if (std::ranges::count(blocking_[i], Blocking::never) == std::ssize(blocking_[i])) {
            scene.instances[i].casts_shadow = false;
        } else {
            scene.instances[i].blocking = std::move(blocking_[i]);
        }
    }
}

LoadedScene load_gltf(const GltfSource& source, const Settings& settings) {
    gltf::ReadLevel read = gltf::read_level(source, settings);
    if (!read.loaded.scene.instances.empty() && has_room_for_rays(read.loaded.scene)) {
        DraftLevel level(read, settings);
        clear_sky_domes(level);
        clear_bulbs(level);
        find_one_way_sheets(level);
        level.scene.has_faint_emitters = has_faint_emitters(level);
        level.finish();
    }
    return std::move(read.loaded);
}

}  // namespace libprobe::bake
