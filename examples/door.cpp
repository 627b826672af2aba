// A door opens into a dark hut, and the light inside follows within a budget of 2 ms a frame.

#include <cmath>
#include <cstdio>
#include <libprobe/bake/bake.hpp>
#include <libprobe/bake/live.hpp>
#include <libprobe/runtime/probe_set.hpp>

#include "boxes.hpp"

using namespace libprobe;

namespace {

/// The door's hinge is on the Y axis.
bake::Scene hut() {
    bake::Scene scene;
    const Rgb plaster{0.7f, 0.65f, 0.55f};
    add_box(scene, {{-8, -0.1f, -8}, {8, 0, 8}}, {0.5f, 0.5f, 0.5f});
    add_box(scene, {{-1.6f, 2.4f, -3.1f}, {2.6f, 2.5f, 0.1f}}, plaster);
    add_box(scene, {{-1.6f, 0, -3.1f}, {2.6f, 2.4f, -3}}, plaster);
    add_box(scene, {{-1.6f, 0, -3}, {-1.5f, 2.4f, 0}}, plaster);
    add_box(scene, {{2.5f, 0, -3}, {2.6f, 2.4f, 0}}, plaster);
    add_box(scene, {{-1.6f, 0, 0}, {0, 2.4f, 0.1f}}, plaster);
    add_box(scene, {{1, 0, 0}, {2.6f, 2.4f, 0.1f}}, plaster);
    add_box(scene, {{-0.02f, -0.02f, 0.02f}, {1.02f, 2.42f, 0.07f}}, {0.3f, 0.15f, 0.05f}, "door");
    return scene;
}

bake::Transform swung_by(float radians) {
    return {.x{std::cos(radians), 0, std::sin(radians)}, .z{-std::sin(radians), 0, std::cos(radians)}};
}

}  // namespace

int main() try {
    const bake::Settings settings{.volumes = {{.bounds{{-1, 0.4f, -2.5f}, {2, 2, 1.5f}}}},
                                  .reflection_probes = std::vector<bake::ReflectionPlacement>{},
                                  .sky{.color{600, 800, 1200}},
                                  .error = 0.05f};
    // A game would load the file that it shipped with.
    const auto shipped = runtime::ProbeSet::load(bake::bake(hut(), settings).file);
    if (!shipped) throw bake::Error(shipped.error().message);
    bake::LiveBaker baker(hut(), settings, {.start = shipped->snapshot(), .movable_nodes = {"door"}});

    const Vec3 character{0.5f, 1.2f, -1.2f};
    constexpr int swing_frames = 60;
    bool is_settled = false;
    for (int frame = 0; frame <= swing_frames || !is_settled; ++frame) {
        if (frame > 0 && frame <= swing_frames) {
            baker.move_node("door", swung_by(1.6f * static_cast<float>(frame) / swing_frames));
            baker.mark_stale({{-1.5f, 0, -3}, {2.5f, 2.4f, 0}});
        }
        if (frame == swing_frames) baker.mark_changed();  // Once it rests: whatever else the door has reached.
        is_settled = baker.update(std::chrono::milliseconds(2), character);

        // This part may run on any thread.
        const Rgb lux = runtime::ProbeSet(baker.snapshot()).irradiance(character, {0, 0, 1});
        if ((frame % 30 == 0 && frame <= 240) || is_settled) {
            std::printf("frame %4d: %6.1f lux on the character, %zu probes stale\n", frame, lux.g, baker.stale_count());
        }
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
