// The time and the error of a level's reflection probes on one thread, beside plain path tracing to the same error.

#include <fmt/core.h>

#include <ctime>
#include <numeric>

#include "core/rgb9e5.hpp"
#include "libprobe/bake/bake.hpp"
#include "libprobe/bake/gltf.hpp"
#include "picture.hpp"
#include "reflections/reflections.hpp"
#include "reflections/stage_names.hpp"
#include "settings/print.hpp"
#include "world/world.hpp"

namespace libprobe::bench {
namespace {

using namespace bake;

double cpu_seconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

/// Runs tasks in order, and times each together with whatever came before it.
class TimingScheduler final : public Scheduler {
public:
    void run(const Stage& stage) override {
        for (std::size_t task = 0; task < stage.tasks; ++task) {
            stage.accept(task, stage.run(task));
            const double now = cpu_seconds(), step = now - std::exchange(last_, now);
            (stage.name == reflection_filter_stage ? filtering : tracing) += step;
            steps_.push_back(step);
        }
    }

    /// The time that `share` of all steps stay within.
    double step_quantile(double share) {
        std::sort(steps_.begin(), steps_.end());
        return steps_[static_cast<std::size_t>(share * static_cast<double>(steps_.size() - 1))];
    }

    double tracing = 0, filtering = 0;

private:
    double last_ = cpu_seconds();
    std::vector<double> steps_;
};

struct Comparison {
    double error = 0;          ///< RMS over texels, each relative to its own luminance plus a tenth of the median.
    double bias = 0;           ///< The mean of the same relative differences.
    double plain_seconds = 0;  ///< For a cubemap of independent paths with that error.
};

/// Against fresh paths through some of the texels. The noise of those paths is known, and is taken out of the error.
Comparison compare_with_paths(const Tracer& tracer, const ReflectionProbe& probe) {
    constexpr int texels = 4096, paths = 128;
    const CubeGrid grid = probe.grid(0);
    std::vector<double> baked, means, variances;
    const double start = cpu_seconds();
    for (int i = 0; i < texels; ++i) {
        const std::size_t index = mix_seed(1, i) % grid.texels();
        double sum = 0, squares = 0;
        for (int path = 0; path < paths; ++path) {
            Sampler sampler(mix_seed(mix_seed(2, i), path), 0);
            const Vector2 u = sampler.next_2d();
            const Ray ray{to_eigen(probe.position), to_eigen(grid.direction(grid.texel(index), u.x(), u.y()))};
            const CameraSample sample = tracer.trace_camera_ray(ray, sampler);
            const double value = luminance(to_rgb(sample.emitted + sample.direct + sample.indirect));
            sum += value, squares += value * value;
        }
        baked.push_back(luminance(decode_rgb9e5(probe.texels[index])) * probe.scale);
        means.push_back(sum / paths);
        variances.push_back((squares - sum * sum / paths) / (paths - 1));
    }
    const double seconds_per_path = (cpu_seconds() - start) / (texels * paths);

    std::vector<double> sorted = means;
    std::sort(sorted.begin(), sorted.end());
    double squared_error = 0, bias = 0, path_variance = 0;
    for (int i = 0; i < texels; ++i) {
        const double unit = (means[i] + baked[i]) / 2 + sorted[texels / 2] / 10 + 1e-30,
                     error = (baked[i] - means[i]) / unit;
        bias += error / texels;
        squared_error += error * error / texels;
        path_variance += variances[i] / (unit * unit) / texels;
    }
    squared_error = std::max(squared_error - path_variance / paths, 1e-6);
    return {std::sqrt(squared_error), bias, path_variance / squared_error * seconds_per_path * grid.texels()};
}

void run(const std::vector<std::string>& arguments) {
    const Settings settings = arguments.size() > 1 ? load_settings(arguments[1]) : Settings{};
    const Scene scene = load_gltf(arguments[0], settings).scene;
    const World world(scene, settings);
    const Tracer& tracer = world.tracer();

    std::vector<ReflectionPlacement> placements = settings.reflection_probes.value_or(scene.reflection_probes);
    if (placements.empty()) {
        TimingScheduler scheduler;
        placements = place_reflection_probes(tracer, settings.auto_reflections, scheduler);
        fmt::print("Placed in {:.2f} s:\n{}\n", scheduler.tracing, to_settings_text(placements));
    }
    // For the cubemaps alone. In a bake, the light probes have paid for most of it.
    std::vector<Viewpoint> viewpoints(placements.size());
    std::ranges::transform(placements, viewpoints.begin(), viewpoint_of);
    CacheSolve solve(
        tracer, viewpoints,
        {.probe{settings.error, settings.max_samples}, .darkest_lux{settings.darkest_lux}, .seed = settings.seed});
    TimingScheduler solving;
    solve.solve().run(solving);

    fmt::print("probe  size  transport  trace s  filter s  step ms: 99%  longest   error    bias  plain s\n");
    std::array<double, 2> totals{};
    for (std::size_t i = 0; i < placements.size(); ++i) {
        for (const bool is_shared : {false, true}) {
            const char* transport = is_shared ? "shared" : "paths";
            TimingScheduler scheduler;
            const auto probe = bake_reflection_probe(tracer, placements[i], settings.seed, settings.error, scheduler,
                                                     is_shared ? solve.level().cache : IrradianceCache{})
                                   .probe;
            totals[is_shared ? 1 : 0] += scheduler.tracing + scheduler.filtering;
            const Comparison plain = compare_with_paths(tracer, *probe);
            fmt::print("{:5} {:5} {:>10} {:8.2f} {:9.2f} {:13.2f} {:8.2f} {:6.1f}% {:+6.1f}% {:8.0f}\n", i,
                       probe->resolution, transport, scheduler.tracing, scheduler.filtering,
                       1e3 * scheduler.step_quantile(0.99), 1e3 * scheduler.step_quantile(1), 100 * plain.error,
                       100 * plain.bias, plain.plain_seconds);
            if (arguments.size() > 2) save(fmt::format("{}{}-{}.png", arguments[2], i, transport), draw_probe(*probe));
        }
    }
    fmt::print("paths {:.1f} s, shared {:.1f} s: {:.1f}x; {:.1f}x with a solve of their own, {:.1f} s\n", totals[0],
               totals[1], totals[0] / totals[1], totals[0] / (totals[1] + solving.tracing), solving.tracing);
}

}  // namespace
}  // namespace libprobe::bench

int main(int argc, char** argv) {
    if (argc < 2 || argc > 4 || argv[1][0] == '-') {
        std::fputs("usage: bench-cubemap SCENE [SETTINGS [PICTURE_PREFIX]]\n", stderr);
        return 2;
    }
    try {
        libprobe::bench::run({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return 1;
    }
}
