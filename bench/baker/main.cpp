#include <cstdio>
#include <vector>

#include "benchmarks.hpp"
#include "libprobe/bake/gltf.hpp"

int main(int argc, char** argv) try {
    using namespace libprobe;
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() == 3 && words[0] == "scaling") {
        bench::measure_scaling(words[1], std::stoul(words[2]));
    } else if (words.size() == 3 && words[0] == "tracer") {
        const bake::Settings settings = bake::load_settings(words[2]);
        bench::measure_tracer(bake::load_gltf(words[1], settings).scene, settings);
    } else if (words.size() == 3 && words[0] == "threads") {
        const bake::Settings settings = bake::load_settings(words[2]);
        bench::simulate_threads(bake::load_gltf(words[1], settings).scene, settings);
    } else if (words.size() == 4 && words[0] == "live") {
        const bake::Settings settings = bake::load_settings(words[2]);
        bench::measure_live_updates(bake::load_gltf(words[1], settings).scene, settings, words[3]);
    } else if (words.size() == 4 && words[0] == "marking") {
        const bake::Settings settings = bake::load_settings(words[2]);
        bench::measure_live_marking(bake::load_gltf(words[1], settings).scene, settings, words[3]);
    } else if (words.size() == 3 && words[0] == "atlas") {
        bench::measure_atlas(bake::load_gltf(words[1]).scene, words[2]);
    } else if (words.size() == 3 && words[0] == "ball") {
        bench::measure_atlas(bench::bumpy_ball(std::stoul(words[1])), words[2]);
    } else if (words.size() == 2 && words[0] == "mixing") {
        bench::measure_mixing(words[1]);
    } else if (words.size() == 2 && words[0] == "hours") {
        bench::measure_hours(words[1]);
    } else if (words.size() == 2 && words[0] == "city") {
        bench::bake_city(words[1]);
    } else if (words.size() == 2 && words[0] == "stream") {
        bench::stream_city(words[1]);
    } else {
        std::fputs(
            "usage: bench-baker tracer SCENE SETTINGS | threads SCENE SETTINGS | live SCENE SETTINGS FILE | "
            "marking SCENE SETTINGS FILE | scaling WHAT COUNT | city FILE | "
            "stream FILE | atlas SCENE MESHES | ball TRIANGLES MESHES | mixing FILE | hours FILE\n",
            stderr);
        return 2;
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
