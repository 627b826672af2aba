#include "verify/verify.hpp"

#include <set>

#include "core/baked_level.hpp"
#include "core/bricks.hpp"
#include "math/sampling.hpp"
#include "space/standing.hpp"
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

/// Floats with no leak data. Those corners of `cells` that the guard has moved or dropped are traced again by
/// `trace(probes)`.
template <class Trace>
VolumeLight unguarded_light(const VolumeLayout& layout, const VolumeLight& light, std::span<const std::uint32_t> cells,
                            const Trace& trace) {
    VolumeLight plain{.floats = std::vector<RadianceSh>(layout.grid.size())};
    for (std::size_t i = 0; i < plain.floats.size(); ++i) plain.floats[i] = light[i];
    std::set<std::uint32_t> displaced;
    for (const std::uint32_t first : cells) {
        for (unsigned k = 0; k < 8; ++k) {
            const std::uint32_t probe = layout.lattice.corner(first, k);
            if (layout.moved(probe) || !layout.valid(probe)) displaced.insert(probe);
        }
    }
    const std::vector<std::uint32_t> probes(displaced.begin(), displaced.end());
    const std::vector<RadianceSh> traced = trace(probes);
    for (std::size_t i = 0; i < probes.size(); ++i) plain.floats[probes[i]] = traced[i];
    return plain;
}

/// The mean of max(0, c) and max(0, -c) is |c| / 2, and a lux of the mean irradiance is four of radiance times solid
/// angle.
const Basis reference_basis{
    [](const Vector3& w, const Vector3& normal, bool is_point) { return probe_basis.at(w, normal, is_point); },
    probe_direction_weight,
    [](const Vector3& w) {
        Eigen::Vector<float, 6> even;
        for (int i = 0; i < 6; ++i) even[i] = 2 * std::abs(w.dot(to_eigen(judged_axes[i])));
        return even;
    }};

ReferenceProbe trace_reference(const Tracer& tracer, const Vector3& point, const Quality& quality, std::uint64_t seed) {
    ProbeGather gather(tracer, {}, reference_basis);
    gather.run(point, quality, seed);
    ReferenceProbe reference{to_vec3(point), gather.result().sh, gather.result().error};
    for (int i = 0; i < 6; ++i) reference.even_lux[i] = to_rgb(gather.extra_moments().row(i).cast<float>().transpose());
    return reference;
}

/// `draw(seed)` gives a point of free space, or nothing.
template <class Draw>
std::vector<ReferenceProbe> trace_at_random(const World& world, const ReferenceOptions& options, std::uint64_t stream,
                                            Scheduler& scheduler, const Draw& draw) {
    constexpr float not_found = -1;
    auto references = map_items(scheduler, verify_stage, options.count, 1, [&](std::size_t index) {
        const std::uint64_t seed = mix_seed(mix_seed(options.seed, stream), index);
        for (int attempt = 0; attempt < max_reference_tries; ++attempt) {
            const std::optional<Vector3> point = draw(mix_seed(seed, attempt));
            if (point) return trace_reference(world.tracer(), *point, options.quality, seed);
        }
        return ReferenceProbe{.error = not_found};
    });
    std::erase_if(references, [](const ReferenceProbe& reference) { return reference.error == not_found; });
    return references;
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

    return trace_at_random(world, options, reference_stream, scheduler, [&](std::uint64_t draw) {
        const Grid& grid = grid_holding(grids, draw % probes);
        Vector3 point;
        for (int axis = 0; axis < 3; ++axis)
            point[axis] = std::lerp(grid.bounds.min[axis], grid.bounds.max[axis], unit_float(mix_seed(draw, axis)));
        return Survey(world.space().at_scale_of(grid), point).is_free() ? std::optional(point) : std::nullopt;
    });
}

std::vector<ReferenceProbe> trace_standing_references(const World& world, std::span<const Box> boxes, float unit,
                                                      const ReferenceOptions& options, Scheduler& scheduler) {
    Bounds all;
    for (const Box& box : boxes) all.extend(to_eigen(box));
    Space space = world.space();
    space.unit = unit;
    const StandingPlaces places(space, all);
    return trace_at_random(world, options, reference_stream + 1, scheduler, [&](std::uint64_t draw) {
        Sampler sampler(draw, 0);
        const std::optional<Vector3> point = places.draw(sampler);
        const auto holds_it = [&](const Box& box) { return point && to_eigen(box).contains(*point); };
        return std::ranges::any_of(boxes, holds_it) ? point : std::nullopt;
    });
}

Snapshot without_guard(const Tracer& tracer, const BakedLevel& level, std::span<const ReferenceProbe> references,
                       const Quality& quality, std::uint64_t seed, Scheduler& scheduler) {
    const auto trace_at = [&](const auto& position_of) {
        return [&, position_of](std::span<const std::uint32_t> probes) {
            if (probes.empty()) return std::vector<RadianceSh>();
            return map_items(scheduler, verify_stage, probes.size(), 1, [&](std::size_t i) {
                return RadianceSh(
                    trace_probe(tracer, to_eigen(position_of(probes[i])), quality, mix_seed(seed, probes[i])).sh);
            });
        };
    };
    auto result = std::make_shared<BakedLevel>();
    for (const auto& volume : level.volumes) {
        const Grid& grid = volume->layout.grid;
        std::vector<std::uint32_t> cells;
        std::vector<std::vector<std::uint32_t>> brick_cells(volume->bricks ? volume->bricks->regions.size() : 0);
        for (const ReferenceProbe& reference : references) {
            if (!to_eigen(grid.bounds).contains(to_eigen(reference.position))) continue;
            const auto add = [&](const BrickCell& cell) { brick_cells[cell.region].push_back(cell.point.first); };
            if (!volume->bricks || for_each_brick_cell(*volume->bricks, reference.position, add) > 0)
                cells.push_back(volume->layout.lattice.locate(reference.position).first);
        }
        const auto plain = std::make_shared<Volume>(Volume{.layout{grid}});
        plain->light = unguarded_light(volume->layout, volume->light, cells,
                                       trace_at([&](std::uint32_t probe) { return grid.position(probe); }));
        std::vector<std::shared_ptr<const BrickRegion>> regions;
        for (std::size_t slot = 0; slot < brick_cells.size(); ++slot) {
            const BrickRegion& region = *volume->bricks->regions[slot];
            const auto position_of = [&](std::uint32_t probe) {
                return volume->bricks->lattice().position(
                    Brick::probe_key(region.brick_of(probe).key, probe % Brick::probes));
            };
            const auto copy = std::make_shared<BrickRegion>(region);
            copy->layout.leak = nullptr;
            copy->light = unguarded_light(region.layout, region.light, brick_cells[slot], trace_at(position_of));
            regions.push_back(copy);
        }
        if (volume->bricks) plain->bricks = std::make_shared<Bricks>(volume->bricks->table, std::move(regions));
        result->volumes.push_back(plain);
    }
    index_volumes(*result);
    return result;
}

void keep_worst(std::vector<Discrepancy>& places) {
    std::ranges::stable_sort(places, std::greater{}, &Discrepancy::error);
    places.resize(std::min(places.size(), listed_places));
}

void VerificationTally::add(const Discrepancy& place, float reference_noise) {
    if (reference_noise > max_reference_noise) {
        ++noisy_points_;
        return;
    }
    places_.push_back(place);
    noise_.push_back(reference_noise);
}

Verification VerificationTally::finish() && {
    std::vector<float> errors(places_.size());
    std::ranges::transform(places_, errors.begin(), &Discrepancy::error);
    keep_worst(places_);
    return {.points = errors.size(),
            .median = percentile(errors, 0.5f),
            .p90 = percentile(errors, 0.9f),
            .p95 = percentile(errors, 0.95f),
            .reference_noise = percentile(noise_, 0.5f),
            .worst = std::move(places_),
            .noisy_points = noisy_points_,
            .black_points = leaks_.size(),
            .black_p95_lux = percentile(leaks_, 0.95f)};
}

Verification verify(std::span<const ReferenceProbe> references, const std::function<RadianceSh(const Vec3&)>& answer) {
    VerificationTally tally;
    for (const auto& [position, sh, noise, even_lux] : references) {
        const RadianceSh given = answer(position);
        if (sh.c[0] == Rgb{}) {
            tally.add_black(mean_lux(given));
        } else {
            tally.add({position, probe_error(given, sh), mean_lux(sh), mean_lux(given)}, noise);
        }
    }
    return std::move(tally).finish();
}

Verification verify_irradiance(std::span<const ReferenceProbe> references,
                               const std::function<RadianceSh9(const Vec3&)>& answer) {
    VerificationTally tally;
    for (const auto& [position, sh, noise, even_lux] : references) {
        if (sh.c[0] == Rgb{}) continue;
        const RadianceSh9 given = answer(position);
        double squares = 0;
        for (std::size_t i = 0; i < 2 * judged_axes.size(); ++i) {
            const Vec3 normal = judged_axes[i / 2] * (i % 2 == 0 ? 1 : -1);
            const Rgb odd = (sh.c[1] * normal.y + sh.c[2] * normal.z + sh.c[3] * normal.x) * (2 * pi / 3 * sh_y1);
            squares += to_eigen(irradiance(given, normal) - even_lux[i / 2] - odd).cast<double>().square().sum() / 12;
        }
        const double error = std::sqrt(squares / mean_irradiance(sh).cast<double>().square().sum());
        tally.add({position, static_cast<float>(error), mean_lux(sh), mean_lux(given.linear)}, noise);
    }
    return std::move(tally).finish();
}

}  // namespace libprobe::bake
