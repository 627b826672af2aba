#pragma once

#include "libprobe/bake/settings.hpp"
#include "libprobe/sh.hpp"
#include "libprobe/vector_math.hpp"
#include "support/scenes.hpp"

namespace libprobe::test {

/// A baked lamp over a black floor, in an adaptive volume whose own probes are 8 m apart.
struct StreetLamp {
    bake::Scene scene;
    bake::Settings settings{
        .volumes = {{"street", {{-16, 0, -16}, {16, 8, 16}}, 8, {}, bake::Adaptive{.min_spacing = 0.25f}}},
        .reflection_probes = bake::no_reflection_probes,
        .lights = {{.mode = bake::LightMode::baked, .intensity = 50, .position{3.3f, 2.4f, -2.7f}}},
        .samples = 16};

    StreetLamp() { add_quads(scene, {face({{-16, 0, -16}, {16, 0, 16}}, 1, 1)}, grey(0)); }

    /// A delta of I / d^2 toward the lamp.
    [[nodiscard]] RadianceSh light_at(const Vec3& point) const {
        const Vec3 to_lamp = settings.lights[0].position - point, way = to_lamp * (1 / length(to_lamp));
        const Rgb lux = Rgb{1, 1, 1} * (settings.lights[0].intensity / dot(to_lamp, to_lamp));
        return {{lux * sh_y0, lux * (sh_y1 * way.y), lux * (sh_y1 * way.z), lux * (sh_y1 * way.x)}};
    }

    /// RMS, at standing height within 6 m of the lamp.
    template <class Probes>
    [[nodiscard]] float error_of(const Probes& probes) const {
        constexpr int points = 500;
        const Vec3 lamp = settings.lights[0].position;
        float squares = 0;
        for (int i = 0; i < points; ++i) {
            // Irrational steps, which scatter the points over the cells.
            const auto share = [&](float step) { return std::fmod(static_cast<float>(i) * step, 1.0f); };
            const Vec3 point{lamp.x - 6 + 12 * share(0.8192f), 0.3f + 1.4f * share(0.671f),
                             lamp.z - 6 + 12 * share(0.5497f)};
            squares += std::pow(probe_error(probes.sample(point), light_at(point)), 2.0f);
        }
        return std::sqrt(squares / points);
    }
};

}  // namespace libprobe::test
