#include "verify/verify.hpp"

#include <set>

#include "core/baked_level.hpp"
#include "core/volume.hpp"
#include "math/sampling.hpp"
#include "space/survey.hpp"

namespace libprobe::bake {
namespace {

constexpr float max_reference_noise = 0.1f;
constexpr int max_reference_tries = 256;
constexpr std::size_t listed_places = 5;
constexpr std::uint64_t reference_stream = 0x766572696679;  // Keeps these seeds apart from those of the bake.

const Grid& grid_holding(std::span<const Grid> grids, std::size_t probe) {
    for (const Grid& grid : grids) {
        if (probe < grid.size()) return grid;
        probe -= grid.size();
    }
    return grids.back();
}

std::vector<std::uint32_t> displaced_corners(const Volume& volume, std::span<const ReferenceProbe> references) {
    std::set<std::uint32_t> probes;
    for (const ReferenceProbe& reference : references) {
        if (!to_eigen(volume.layout.grid.bounds).contains(to_eigen(reference.position))) continue;
        for (unsigned k = 0; k < 8; ++k) {
            const std::uint32_t probe =
                volume.layout.lattice.corner(volume.layout.lattice.locate(reference.position).first, k);
            if (volume.layout.moved(probe) || !volume.layout.valid(probe)) probes.insert(probe);
        }
    }
    return {probes.begin(), probes.end()};
}

float mean_lux(const RadianceSh& sh) {
    return pi * sh_y0 * luminance(sh.c[0]);
}

}  // namespace

std::vector<ReferenceProbe> trace_references(const World& world, std::span<const Grid> grids,
                                             const ReferenceOptions& options, Scheduler& scheduler) {
    std::size_t probes = 0;
    for (const Grid& grid : grids) probes += grid.size();
    if (probes == 0) return {};

    constexpr float not_found = -1;
    const auto trace_one = [&](std::size_t index) {
        const std::uint64_t seed = mix_seed(mix_seed(options.seed, reference_stream), index);
        for (int attempt = 0; attempt < max_reference_tries; ++attempt) {
            const std::uint64_t draw = mix_seed(seed, attempt);
            const Grid& grid = grid_holding(grids, draw % probes);
            Vector3 point;
            for (int axis = 0; axis < 3; ++axis) {
                const float t = static_cast<float>(mix_seed(draw, axis) >> 40) * 0x1p-24f;
                point[axis] = std::lerp(grid.bounds.min[axis], grid.bounds.max[axis], t);
            }
            if (!Survey(world.space().at_scale_of(grid), point).is_free()) continue;
            const TracedProbe traced = trace_probe(world.tracer(), point, options.quality, seed);
            return ReferenceProbe{to_vec3(point), traced.sh, traced.error};
        }
        return ReferenceProbe{.error = not_found};
    };
    auto references = map_items(scheduler, "verifying", options.count, 1, trace_one);
    std::erase_if(references, [](const ReferenceProbe& reference) { return reference.error == not_found; });
    return references;
}

Snapshot without_guard(const Tracer& tracer, const BakedLevel& level, std::span<const ReferenceProbe> references,
                       const Quality& quality, std::uint64_t seed, Scheduler& scheduler) {
    auto result = std::make_shared<BakedLevel>();
    for (const auto& volume : level.volumes) {
        auto plain = std::make_shared<Volume>(Volume{
            .layout{volume->layout.grid}, .light{.floats = std::vector<RadianceSh>(volume->layout.grid.size())}});
        for (std::size_t i = 0; i < plain->light.floats.size(); ++i) plain->light.floats[i] = volume->light[i];
        const std::vector<std::uint32_t> probes = displaced_corners(*volume, references);
        const auto light = map_items(scheduler, "verifying", probes.size(), 1, [&](std::size_t i) {
            return trace_probe(tracer, to_eigen(plain->layout.grid.position(probes[i])), quality,
                               mix_seed(seed, probes[i]))
                .sh;
        });
        for (std::size_t i = 0; i < probes.size(); ++i) plain->light.floats[probes[i]] = light[i];
        result->volumes.push_back(std::move(plain));
    }
    return result;
}

Verification verify(std::span<const ReferenceProbe> references, const std::function<RadianceSh(const Vec3&)>& answer) {
    std::vector<float> errors, noise, leaks;
    std::vector<Discrepancy> places;
    for (const ReferenceProbe& reference : references) {
        const RadianceSh given = answer(reference.position);
        if (reference.sh.c[0] == Rgb{}) {
            leaks.push_back(mean_lux(given));
            continue;
        }
        if (reference.error > max_reference_noise) continue;
        errors.push_back(probe_error(given, reference.sh));
        noise.push_back(reference.error);
        places.push_back({reference.position, errors.back(), mean_lux(reference.sh), mean_lux(given)});
    }
    std::ranges::stable_sort(places, std::greater{}, &Discrepancy::error);
    places.resize(std::min(places.size(), listed_places));
    return {.points = errors.size(),
            .median = percentile(errors, 0.5f),
            .p95 = percentile(errors, 0.95f),
            .reference_noise = percentile(noise, 0.5f),
            .worst = places,
            .noisy_points = references.size() - errors.size() - leaks.size(),
            .black_points = leaks.size(),
            .black_p95_lux = percentile(leaks, 0.95f)};
}

}  // namespace libprobe::bake
