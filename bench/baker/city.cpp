#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <numbers>

#include "../../examples/boxes.hpp"
#include "benchmarks.hpp"
#include "libprobe/bake/bake.hpp"
#include "libprobe/runtime/gpu.hpp"
#include "libprobe/runtime/probe_stream.hpp"
#include "math/sampler.hpp"

namespace libprobe::bench {
namespace {

constexpr int city_blocks = 50;
constexpr float block_size = 40, city_size = city_blocks * block_size;

/// On each block, a tower of its own height and colour stands on pillars, over a shop with an arcade round it.
bake::Scene city() {
    bake::Scene scene;
    add_box(scene, {{0, -1, 0}, {city_size, 0, city_size}}, {0.3f, 0.3f, 0.3f});
    for (int block = 0; block < city_blocks * city_blocks; ++block) {
        const auto random = [&](int use) { return bake::unit_float(bake::mix_seed(block, use)); };
        const int column = block % city_blocks, row = block / city_blocks;
        const Vec3 corner{column * block_size + 6, 0, row * block_size + 6};
        const Rgb color{0.3f + 0.4f * random(0), 0.3f + 0.4f * random(1), 0.3f + 0.4f * random(2)};
        const auto add = [&](const Vec3& min, const Vec3& max) { add_box(scene, {corner + min, corner + max}, color); };
        add({0, 4, 0}, {28, 8 + 40 * random(3) * random(3), 28});
        add({4, 0, 4}, {24, 4, 24});
        for (const float x : {0.0f, 27.0f}) {
            for (const float z : {0.0f, 27.0f}) add({x, 0, z}, {x + 1, 4, z + 1});
        }
    }
    return scene;
}

}  // namespace

void bake_city(const std::string& file) {
    const bake::Settings settings{
        .reflection_probes = bake::no_reflection_probes,
        .sky{.color{0.6f, 0.8f, 1.2f}},
        .lights = {{.type = bake::LightType::directional, .intensity = 10, .direction{-0.4f, -0.85f, -0.3f}}},
        .error = 0.06f,
        .adaptive = bake::Adaptive{.error = 0.15f, .min_spacing = 1, .max_bytes = 32'000'000, .max_rays = UINT64_MAX}};
    const bake::Baked baked = bake::bake(city(), settings);
    bake::save(file, baked.file);
    const bake::AdaptiveReport& bricks = baked.report.adaptive[0];
    fmt::print(R"({{"bricks": {}, "probes": {}, "bytes": {}, "left": {}}})", bricks.bricks, bricks.probes,
               baked.file.size(), bricks.left_by_max_bytes.blocks);
}

void stream_city(const std::string& file) {
    auto stream = runtime::ProbeStream::open(file);
    if (!stream) throw bake::Error(stream.error().message);
    const auto update = [&](const runtime::StreamRequest& request) {
        const auto status = stream->update(request);
        if (!status) throw bake::Error(status.error().message);
        return *status;
    };
    runtime::GpuMirror mirror;
    constexpr float radius = 150;
    update({.position{0, 1, 0}, .radius = radius});
    mirror.update(stream->probes());

    // Across the city, a metre a frame.
    using Clock = std::chrono::steady_clock;
    std::vector<double> frames;
    std::size_t resident = 0, uploaded_rows = 0;
    for (int metres = 0; metres < city_size * std::numbers::sqrt2; ++metres) {
        const float along = static_cast<float>(metres / std::numbers::sqrt2);
        const auto start = Clock::now();
        resident =
            std::max(resident, update({.position{along, 1, along}, .radius = radius, .max_loads = 4}).resident_bytes);
        for (const auto& range : mirror.update(stream->probes())) uploaded_rows += range.count;
        frames.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    }
    std::ranges::sort(frames);
    fmt::print(R"({{"resident": {}, "gpu": {}, "upload": {}, "median": {}, "p99": {}, "whole": {}}})", resident,
               mirror.rows().size_bytes(), uploaded_rows * sizeof(runtime::GpuRow) / frames.size(),
               frames[frames.size() / 2], frames[frames.size() * 99 / 100], update({}).resident_bytes);
}

}  // namespace libprobe::bench
