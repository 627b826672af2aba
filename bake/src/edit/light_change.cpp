#include "edit/light_change.hpp"

#include "lights/grouped_lighting.hpp"

namespace libprobe::bake {
namespace {

/// For Lighting::emitter_tints: the emitters of a source that have changed, or those that have not.
std::vector<Rgb> emitters_of(const SurfaceChange::Version& level, const Lighting& lighting, bool are_changed) {
    const Scene& scene = level.geometry->scene();
    std::vector<Rgb> tints = lighting.emitter_tints;
    tints.resize(scene.instances.size(), {1, 1, 1});
    for (std::size_t i = 0; i < tints.size(); ++i) {
        if (level.is_changed[i] != are_changed ||
            scene.materials[scene.meshes[scene.instances[i].mesh].material].emission == Rgb{})
            tints[i] = {};
    }
    return tints;
}

bool is_dark(const Lighting& lighting) {
    return is_black(lighting.sky) && lighting.lights.empty() &&
           std::ranges::all_of(lighting.emitter_tints, [](const Rgb& tint) { return tint == Rgb{}; });
}

}  // namespace

LightDifference::LightDifference(std::span<const Light> before, std::span<const Light> after)
    : removed(before.begin(), before.end()) {
    for (const Light& light : after) {
        const auto same = std::ranges::find(removed, light);
        (same != removed.end() ? kept : added).push_back(light);
        if (same != removed.end()) removed.erase(same);
    }
}

LightChange::LightChange(const SurfaceChange& level, const Lighting& was, const Lighting& now, MaterialModel materials,
                         std::uint32_t photons) {
    const auto add = [&](const SurfaceChange::Version& version, Lighting lighting) {
        lighting.bounce = now.bounce;
        tracers_.push_back(std::make_unique<Tracer>(*version.geometry, lighting, materials, photons));
    };
    const auto parts = [](const Sky& sky) { return std::tie(sky.color, sky.image, sky.intensity, sky.rotation); };
    const bool is_same_sky = parts(was.sky) == parts(now.sky);
    const LightDifference lights(was.lights, now.lights);
    // Without a change of surfaces, both versions have the instances of the new one, in its order.
    const Lighting& old_tints = level.changes_surfaces() ? was : now;
    const Lighting gone{is_same_sky ? Sky() : was.sky, lights.removed, false,
                        emitters_of(level.before, old_tints, true)};
    const Lighting come{is_same_sky ? Sky() : now.sky, lights.added, false, emitters_of(level.after, now, true)};
    if (!is_dark(gone) || !is_dark(come)) {
        add(level.before, gone), add(level.after, come);
    } else if (!level.changes_surfaces()) {
        return;
    }
    const Sky same_sky = is_same_sky ? now.sky : Sky();
    add(level.before, {same_sky, lights.kept, false, emitters_of(level.before, old_tints, false)});
    if (level.changes_surfaces())
        add(level.after, {same_sky, lights.kept, false, emitters_of(level.after, now, false)});
}

LitLevel LightChange::before() const {
    LitLevel level(*tracers_[0]);
    if (tracers_.size() > 2) level.tracers[level.sources++] = tracers_[2].get();
    return level;
}

std::optional<LitLevel> LightChange::both() const {
    if (&tracers_[0]->geometry() != &tracers_[1]->geometry()) return std::nullopt;
    LitLevel level = before();
    level.tracers[level.sources++] = tracers_[1].get();
    return level;
}

LitLevel LightChange::after() const {
    LitLevel level(*tracers_[1]);
    if (tracers_.size() > 3) level.tracers[level.sources++] = tracers_[3].get();
    return level;
}

}  // namespace libprobe::bake
