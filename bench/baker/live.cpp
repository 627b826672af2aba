#include "libprobe/bake/live.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "benchmarks.hpp"
#include "libprobe/runtime/probe_set.hpp"
#include "libprobe/vector_math.hpp"

namespace libprobe::bench {
namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

/// The time of each update, sorted, from when the first point light is dimmed by a third until all is settled.
std::vector<double> frames_after_dimming(bake::LiveBaker&& baker, const Vec3& focus, void (bake::LiveBaker::*mark)()) {
    std::vector<bake::Light> lights = baker.lights();
    const auto lamp = std::ranges::find(lights, bake::LightType::point, &bake::Light::type);
    if (lamp == lights.end()) throw bake::Error("the level needs a point light.");
    lamp->intensity *= 2.0f / 3;
    baker.set_lights(lights);
    (baker.*mark)();
    std::vector<double> frames;
    for (bool is_settled = false; !is_settled;) {
        const auto start = Clock::now();
        is_settled = baker.update(std::chrono::milliseconds(2), focus);
        frames.push_back(Milliseconds(Clock::now() - start).count());
    }
    std::ranges::sort(frames);
    return frames;
}

}  // namespace

void measure_live_marking(const bake::Scene& scene, const bake::Settings& settings, const std::string& baked_file) {
    const auto baked = runtime::ProbeSet::load(baked_file);
    if (!baked) throw bake::Error(baked.error().message);
    const auto frames = [&](void (bake::LiveBaker::*mark)()) {
        return frames_after_dimming({scene, settings, {baked->snapshot()}}, baked->volume(0).grid.bounds.min, mark);
    };
    const std::vector<double> changed = frames(&bake::LiveBaker::mark_changed),
                              all = frames(&bake::LiveBaker::mark_stale);
    fmt::print(R"({{"changed": {}, "all": {}, "p999": {}, "worst": {}}})", changed.size(), all.size(),
               changed[(changed.size() - 1) * 999 / 1000], changed.back());
}

void measure_live_updates(const bake::Scene& scene, const bake::Settings& settings, const std::string& baked_file) {
    const auto baked = runtime::ProbeSet::load(baked_file);
    if (!baked) throw bake::Error(baked.error().message);
    const bool has_door = std::ranges::count(scene.instances, "door", &bake::Instance::name) > 0;
    bake::LiveBaker baker(scene, settings, {baked->snapshot(), std::vector<std::string>(has_door ? 1 : 0, "door")});
    const Box bounds = baked->volume(0).grid.bounds;
    const Vec3 focus = (bounds.min + bounds.max) * 0.5f;

    // Lights turn and a door slides for the first frames. The rest take in the refresh, reflection probes included.
    constexpr std::size_t changing_frames = 500, most_frames = 20'000;
    std::vector<double> frames;
    Milliseconds changing{};
    for (bool is_settled = false; !is_settled && frames.size() < most_frames;) {
        const auto before = Clock::now();
        const bool changes = frames.size() < changing_frames;
        if (changes) {
            std::vector<bake::Light> lights = baker.lights();
            for (bake::Light& light : lights) light.direction.x += 0.001f;
            baker.set_lights(lights);
            if (has_door) {
                bake::Transform door = std::ranges::find(scene.instances, "door", &bake::Instance::name)->transform;
                door.translation.y += 0.004f * frames.size();
                baker.move_node("door", door);
            }
            baker.mark_stale();
        }
        const auto start = Clock::now();
        changing += start - before;
        is_settled = baker.update(std::chrono::milliseconds(2), focus) && !changes;
        frames.push_back(Milliseconds(Clock::now() - start).count());
    }

    std::ranges::sort(frames);
    const auto at = [&](double share) { return frames[static_cast<std::size_t>(share * (frames.size() - 1))]; };
    fmt::print(R"({{"frames": {}, "median": {}, "p99": {}, "p999": {}, "worst": {}, "change": {}}})", frames.size(),
               at(0.5), at(0.99), at(0.999), at(1), changing.count() / changing_frames);
}

}  // namespace libprobe::bench
