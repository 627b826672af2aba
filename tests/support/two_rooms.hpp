#pragma once

#include "libprobe/bake/settings.hpp"
#include "support/scenes.hpp"

namespace libprobe::test {

/// A hall with a lamp at x < 0, and a store at x > 0 that is black while the "door" in the wall between them is shut.
inline bake::Scene two_rooms() {
    bake::Scene scene{.images = {{1, 1, {{200, 180, 160, 255}}}},
                      .lights = {{.intensity = 10, .position{-1, 1.5f, 0.2f}}}};
    add_box(scene, {{-2, 0, -1.5f}, {2, 2, 1.5f}}, {.base_color_texture = bake::Texture{}}, Facing::inward);
    add_box(scene, {{-0.05f, -0.1f, -1.6f}, {0.05f, 2.1f, -0.6f}}, grey(0.4f));
    add_box(scene, {{-0.05f, -0.1f, 0.6f}, {0.05f, 2.1f, 1.6f}}, grey(0.4f));
    add_box(scene, {{-0.03f, -0.1f, -0.7f}, {0.03f, 2.1f, 0.7f}}, grey(0.4f));
    scene.instances.back().name = "door";
    return scene;
}

inline bake::Settings two_rooms_settings() {
    return {
        .volumes = {{"rooms", {{-1.5f, 0.5f, -1}, {1.5f, 1.5f, 1}}}},
        .reflection_probes = std::vector{bake::ReflectionPlacement{{-1, 1, 0}, 16, Box{{-2, 0, -1.5f}, {0, 2, 1.5f}}}},
        .error = 0.1f,
        .samples = 256};
}

}  // namespace libprobe::test
