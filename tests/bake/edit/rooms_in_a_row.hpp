#pragma once

#include "bake/lightmaps/lit_scene.hpp"
#include "libprobe/bake/job.hpp"
#include "libprobe/runtime/probe_set.hpp"
#include "math/sampler.hpp"

namespace libprobe::test {

/// Rooms of 3 x 2.4 x 3 m along x, with doorways on alternate sides. The second has no lamp. It bakes itself
/// incrementally.
struct RoomsInARow {
    static constexpr float width = 3, height = 2.4f, wall = 0.1f;

    explicit RoomsInARow(int count = 4) {
        while (rooms < count) add_room();
        add("end",
            {{width * static_cast<float>(count), 0, 0}, {width * static_cast<float>(count) + wall, height, width}},
            0.5f);
        add("crate", {{0, 0, 0}, {0.8f, 0.8f, 0.8f}}, 0.3f).transform.translation = {0.6f, 0, 1.1f};
    }

    bake::Instance& add(const std::string& name, const Box& box, float albedo) {
        add_box(scene, box, grey(albedo));
        scene.instances.back().name = name;
        return scene.instances.back();
    }

    void add_room() {
        const float x = width * static_cast<float>(rooms), door = rooms == 0 ? 0 : 0.9f;
        const std::string name = std::to_string(rooms);
        add("floor " + name, {{x, -wall, 0}, {x + width, 0, width}}, 0.4f);
        add("ceiling " + name, {{x, height, 0}, {x + width, height + wall, width}}, 0.6f);
        add("north " + name, {{x, 0, -wall}, {x + width, height, 0}}, 0.5f);
        add("south " + name, {{x, 0, width}, {x + width, height, width + wall}}, 0.5f);
        add("west " + name,
            {{x, 0, rooms % 2 == 1 ? door : 0}, {x + wall, height, width - (rooms % 2 == 1 ? 0 : door)}}, 0.5f);
        if (rooms != 1) scene.lights.push_back({.intensity = 20, .position{x + 1.6f, 2, 1.4f}});
        ++rooms;
    }

    [[nodiscard]] bake::Instance& named(std::string_view name) {
        return *std::ranges::find(scene.instances, name, &bake::Instance::name);
    }
    [[nodiscard]] bake::Material& material_of(std::string_view name) {
        return scene.materials[scene.meshes[named(name).mesh].material];
    }

    LitScene rebake(bool is_rough = false) {
        bake::Job job(scene, settings, {.incremental = true, .cache = cache, .rough = is_rough});
        const bake::BakedFile baked = job.bake();
        cache = job.cache();
        return {scene, bake::Baked{{baked.bytes().begin(), baked.bytes().end()},
                                   static_cast<const bake::Report&>(job.report())}};
    }

    [[nodiscard]] LitScene fresh(std::uint64_t seed) const {
        bake::Settings other = settings;
        other.seed = seed;
        return {scene, other};
    }

    /// RMS over a room, of the relative difference of two bakes.
    struct Difference {
        float probes = 0, texels = 0;
    };

    /// Below the lamps and on the ceiling, where no furniture is.
    [[nodiscard]] static Difference difference(const LitScene& one, const LitScene& other, int room) {
        constexpr std::uint32_t points = 128;
        const runtime::ProbeSet ours = *runtime::ProbeSet::load(one.baked.file),
                                theirs = *runtime::ProbeSet::load(other.baked.file);
        Difference squares;
        for (std::uint32_t i = 0; i < points; ++i) {
            const Vector2 u = bake::Sampler(0, i).next_2d();
            const Vec3 point{width * static_cast<float>(room) + 0.4f + 2.2f * u.x(), 1.5f, 0.4f + 2.2f * u.y()};
            squares.probes += std::pow(probe_error(ours.sample(point), theirs.sample(point)), 2.0f);
            const Vector3 above(point.x, height, point.z);
            const Color truth = other.lux(above, -upward);
            squares.texels += (one.lux(above, -upward) - truth).square().sum() / truth.square().sum();
        }
        return {std::sqrt(squares.probes / points), std::sqrt(squares.texels / points)};
    }

    int rooms = 0;
    bake::Scene scene;
    bake::Settings settings{.reflection_probes = bake::no_reflection_probes,
                            .error = 0.08f,
                            .adaptive = bake::Adaptive{.error = 0.2f, .min_spacing = 0.25f},
                            .lightmaps = bake::LightmapSettings{0.25f},
                            .unit_scale = 1};
    bake::RebakeCache cache;
};

/// Two bakes that are each within `error` differ by sqrt(2) times that. Kept light may have drifted by `error` once
/// more, and the squares add. Interpolation and the filters leave less than that of the noise.
[[nodiscard]] inline float allowed_difference(const bake::Settings& settings) {
    return std::sqrt(3.0f) * settings.error;
}

}  // namespace libprobe::test
