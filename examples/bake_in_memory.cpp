// Bakes a scene that never was a file, as an engine's editor would: a red wall and a green one, under a high sun.

#include <cstdio>
#include <libprobe/bake/bake.hpp>
#include <libprobe/runtime/probe_set.hpp>

#include "boxes.hpp"

int main() try {
    using namespace libprobe;
    bake::Scene scene;
    add_box(scene, {{-3, -0.1f, -3}, {3, 0, 3}}, {0.7f, 0.7f, 0.7f});
    add_box(scene, {{-2.1f, 0, -3}, {-2, 3, 3}}, {0.8f, 0.1f, 0.1f});
    add_box(scene, {{2, 0, -3}, {2.1f, 3, 3}}, {0.1f, 0.8f, 0.1f});

    const bake::Settings settings{
        .volumes = {{.name = "alley", .bounds{{-1.5f, 0.5f, -2}, {1.5f, 2.5f, 2}}}},
        .reflection_probes = std::vector<bake::ReflectionPlacement>{},
        .lights = {{.type = bake::LightType::directional, .intensity = 1000, .direction{0, -1, 0.2f}}}};
    // The callback could draw a progress bar. Returning false cancels.
    const bake::Baked baked = bake::bake(scene, settings, {.on_progress = [](const bake::Progress&) { return true; }});
    std::printf("%zu probes to %.1f%% in %zu bytes\n", baked.report.grids[0].size(), 100 * baked.report.rms_error,
                baked.file.size());

    // bake::save("alley.probes", baked.file) would keep it. The runtime takes the bytes as they are.
    const auto probes = runtime::ProbeSet::load(baked.file);
    if (!probes) throw bake::Error(probes.error().message);
    for (const float side : {-1.0f, 1.0f}) {
        const Rgb lux = probes->irradiance({0, 1.5f, 0}, {side, 0, 0});
        std::printf("facing the %s wall: %.0f %.0f %.0f lux\n", side < 0 ? "red" : "green", lux.r, lux.g, lux.b);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
