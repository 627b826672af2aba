// Succeeds if the bake of floor.gltf has the light that floor.json works out.

#include <cmath>
#include <cstdio>
#include <libprobe/runtime/probe_set.hpp>
#include <numbers>

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    const auto probes = libprobe::runtime::ProbeSet::load(argv[1]);
    if (!probes) {
        std::puts(probes.error().message.c_str());
        return 1;
    }
    const double above = probes->irradiance({0, 1.5f, 0}, {0, 1, 0}).g / std::numbers::pi;
    const double below = probes->irradiance({0, 1.5f, 0}, {0, -1, 0}).g / std::numbers::pi;
    std::printf("game: %.3f pi from above, %.3f pi from below\n", above, below);
    return std::abs(above - 1) < 0.05 && std::abs(below - 0.5) < 0.05 ? 0 : 1;
}
