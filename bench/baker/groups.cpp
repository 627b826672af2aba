#include <fmt/core.h>

#include "benchmarks.hpp"
#include "core/baked_level.hpp"
#include "core/light_groups.hpp"
#include "libprobe/runtime/light_mix.hpp"
#include "math/sampler.hpp"
#include "math/sampling.hpp"

namespace libprobe::bench {
namespace {

template <class Work>
float milliseconds_of(const Work& work) {
    const double start = process_seconds();
    work();
    return static_cast<float>(1000 * (process_seconds() - start));
}

runtime::ProbeSet load_probes(const std::string& file, bool with_reflections) {
    const auto probes = runtime::ProbeSet::load(std::filesystem::path(file), {.reflections = with_reflections});
    if (!probes) throw std::runtime_error(probes.error().message);
    return *probes;
}

/// The time of queries at random points of `mixed`, over that of the same in `baked`.
float query_ratio(const runtime::ProbeSet& baked, const runtime::ProbeSet& mixed, bool is_batch) {
    const bake::Bounds box = bake::to_eigen(baked.volume(0).grid.bounds);
    std::vector<Vec3> points(100'000);
    for (std::size_t i = 0; i < 3 * points.size(); ++i) {
        const auto axis = static_cast<int>(i % 3);
        points[i / 3][axis] = std::lerp(box.min()[axis], box.max()[axis], bake::unit_float(bake::mix_seed(0, i)));
    }
    std::vector<RadianceSh> light(points.size());
    const auto time = [&](const runtime::ProbeSet& probes) {
        return milliseconds_of([&] {
            if (is_batch) return probes.sample(points, light);
            for (std::size_t i = 0; i < points.size(); ++i) light[i] = probes.sample(points[i]);
        });
    };
    std::vector<float> ratios(15);
    for (float& ratio : ratios) ratio = time(mixed) / time(baked);
    return bake::percentile(ratios, 0.5f);
}

/// The median time of dimming one group again and again.
template <class Mixer>
float switch_time(Mixer& mixer, runtime::LightMix& mix, std::size_t group) {
    std::vector<float> times;
    for (int step = 0; step < 7; ++step) {
        mix.set(group, 0.9f - 0.1f * step);
        times.push_back(milliseconds_of([&] { mixer.update(mix); }));
    }
    return bake::percentile(times, 0.5f);
}

}  // namespace

void measure_mixing(const std::string& file) {
    const runtime::ProbeSet probes = load_probes(file, false), all = load_probes(file, true);
    runtime::LightMix mix(probes);
    runtime::LightMixer of_probes(probes), of_all(all);
    auto of_pages = runtime::LightmapMixer::load(std::filesystem::path(file));
    const float first = milliseconds_of([&] { of_probes.update(mix); });
    fmt::print(R"({{"first": {}, "single": {}, "batch": {}, "switches": [)", first,
               query_ratio(probes, of_probes.probes(), false), query_ratio(probes, of_probes.probes(), true));
    constexpr std::size_t items_per_frame = 10'000;
    std::vector<float> frames;
    for (std::size_t group = 0; group < mix.size(); ++group) {
        fmt::print("{}[{}, {}, {}]", group > 0 ? ", " : "", switch_time(of_probes, mix, group),
                   switch_time(of_all, mix, group), switch_time(*of_pages, mix, group));
        mix.set(group, 1);
        for (bool is_done = false; !is_done;)
            frames.push_back(milliseconds_of([&] { is_done = of_all.update(mix, items_per_frame); }));
    }
    fmt::print(R"(], "median": {}, "p99": {}}})", bake::percentile(frames, 0.5f), bake::percentile(frames, 0.99f));
}

void measure_hours(const std::string& file) {
    const runtime::ProbeSet baked = load_probes(file, false);
    const SunPath path = baked.snapshot()->groups->sun_path.value();
    fmt::print("[");
    for (std::uint32_t stride = 2; stride < path.steps - 1; stride *= 2) {
        std::vector<float> errors;
        for (std::uint32_t step = stride / 2; step < path.steps; step += stride) {
            runtime::LightMix mix(baked);
            mix.set_hour(path.hour_of(step));
            const runtime::ProbeSet truth = runtime::mixed(baked, mix);
            for (std::uint32_t other = 0; other < path.steps; ++other) {
                const bool is_beside = other + stride / 2 == step || other == step + stride / 2;
                mix.set(path.first_group + other, path.tint(path.hour_of(step)) * (is_beside ? 0.5f : 0));
            }
            const runtime::ProbeSet between = runtime::mixed(baked, mix);
            for (std::size_t i = 0; i < truth.volume(0).probe_count; ++i) {
                const runtime::ProbeInfo probe = truth.probe(0, i);
                if (probe.valid && probe.sh.c[0] != Rgb{})
                    errors.push_back(probe_error(between.probe(0, i).sh, probe.sh));
            }
        }
        fmt::print(R"({}{{"steps": {}, "median": {}, "p90": {}, "p99": {}}})", stride > 2 ? ", " : "",
                   (path.steps - 1) / stride + 1, bake::percentile(errors, 0.5f), bake::percentile(errors, 0.9f),
                   bake::percentile(errors, 0.99f));
    }
    fmt::print("]");
}

}  // namespace libprobe::bench
