#include "gather/probe_gather.hpp"

#include "gather/training.hpp"

namespace libprobe::bake {
namespace {

/// In radii. Nearer than this, a cell would fill much of the probe's view.
constexpr float least_cell_distance = 0.3f;

RadianceSh to_sh(const Moments& moments) {
    RadianceSh sh;
    for (int i = 0; i < 4; ++i)
        sh.c[i] = to_rgb((moments.row(i) * (4 * (i == 0 ? sh_y0 : sh_y1))).cast<float>().transpose());
    return sh;
}

}  // namespace

const Basis probe_basis{[](const Vector3& w, const Vector3&, bool) { return Eigen::Vector4f(1, w.y(), w.z(), w.x()); },
                        probe_direction_weight};

/// A lux of the mean irradiance is four of radiance times solid angle.
const Basis band2_probe_basis{probe_basis.at, probe_basis.direction_weight, [](const Vector3& w) {
                                  const auto [a, b, c, d, e] = band2_basis(to_vec3(w));
                                  return Eigen::Vector<float, 6>(4 * a, 4 * b, 4 * c, 4 * d, 4 * e, 0);
                              }};

ProbeGather::ProbeGather(const LitLevel& level, const ErrorScale& scale, const Basis& basis)
    : gather_(level, scale, least_cell_distance), scale_(scale), basis_(basis) {}

void ProbeGather::start(const Vector3& position, const Quality& quality, std::uint64_t seed) {
    origin_ = {position};
    quality_ = quality, seed_ = seed;
    first_ray_ = gather_.context.rays;
    rounds_ = {};
    peaks_ = {};
    training_.clear();
    for (std::uint32_t source = 0; source < scale_.sources; ++source)
        estimates_[source] = {}, cache_errors_[source].fill(Moments::Zero());
    choose_neighbours();
    if (neighbours_.empty()) patches_.reset(), gather_.context.patches = nullptr, gather_.context.faint = 0;
    look_around();
    if (const LitLevel& level = gather_.context.level; !level.has_cache() && level.sources == 1) {
        if (!patches_)
            gather_.context.patches = &patches_.emplace(level.tracers[0]->patches(), position), path_noise_ = {};
        adapt_paths();
    }
    const ByPart<double> samples = first_samples();
    planned_ = {static_cast<std::uint32_t>(samples[from_rays]),
                gather_.has_lights(&Lights::for_probes) ? Gather::whole_sequences(samples[from_lights]) : 0};
    start_round();
}

void ProbeGather::run(const Vector3& position, const Quality& quality, std::uint64_t seed) {
    start(position, quality, seed);
    while (!advance(UINT32_MAX)) {
    }
}

bool ProbeGather::advance(std::uint32_t samples) {
    if (!round_) return true;
    if (!gather_.advance(samples)) return false;
    finish_round();
    if (start_round()) return false;
    plan_rounds();
    if (start_round()) return false;
    remember();
    return true;
}

void ProbeGather::choose_neighbours() {
    constexpr std::size_t most_neighbours = 4;  // Those that touch it, of the probes before it on a lattice.
    if (earlier_.size() > group_size) earlier_.pop_front();
    neighbours_.clear();
    for (const Neighbour& other : earlier_) neighbours_.push_back(&other);
    std::ranges::stable_sort(
        neighbours_, {}, [&](const Neighbour* other) { return (other->position - origin_.position).squaredNorm(); });
    neighbours_.resize(std::min(neighbours_.size(), most_neighbours));
    gather_.context.rays += neighbours_.size();
    std::erase_if(neighbours_, [&](const Neighbour* other) {
        return !sees_anchor(gather_.context.level.geometry(), origin_.position, to_vec3(other->position));
    });
}

/// Finds what light to expect, and the small bright places in view.
void ProbeGather::look_around() {
    const std::span<Color> lux = std::span(lux_).first(scale_.sources);
    if (neighbours_.empty()) {
        // A few rays that count for nothing. Their upper quartile is not swayed by one that strays into the sun.
        gather_.context.reader.expect({});
        std::array<Arrival, rays_per_batch> batch;
        for (std::uint32_t i = 0; i < batch.size(); ++i) {
            const std::uint64_t hash = mix_seed(seed_, i);
            batch[i].ray = {origin_.position,
                            sample_sphere(hilbert_point((i + unit_float(hash)) / rays_per_batch, hash))};
        }
        cast_batch(gather_.context, batch);
        std::vector<PathLight> seen(batch.size());
        for (std::uint32_t i = 0; i < batch.size(); ++i) {
            follow_path(gather_.context, batch[i],
                        {origin_.position, Vector3::Zero(), &Lights::for_probes, uniform_density}, 1, {seed_, i},
                        seen[i]);
        }
        for (std::uint32_t source = 0; source < scale_.sources; ++source) {
            std::array<Color, rays_per_batch> radiances;
            std::ranges::transform(seen, radiances.begin(), [&](const PathLight& path) {
                return std::isfinite(path.radiance[source].sum()) ? path.radiance[source] : Color::Zero();
            });
            std::ranges::sort(radiances, {}, [](const Color& radiance) { return radiance.sum(); });
            lux[source] = pi * radiances[rays_per_batch * 3 / 4];
        }
    } else {
        std::ranges::copy(neighbours_[0]->lux, lux.begin());
        for (const Neighbour* other : neighbours_) {
            for (std::uint32_t source = 0; source < scale_.sources; ++source)
                lux[source] = lux[source].min(other->lux[source]);
        }
    }
    gather_.expect(lux);
    // Its neighbours have tried the same patches.
    trials_ = try_bright_patches(gather_, origin_, neighbours_.empty() ? 3 : 1, seed_);
}

/// What its neighbours would have needed, so that most probes take one round, which is stratified as a whole.
ByPart<double> ProbeGather::first_samples() const {
    // Even light is then within half the error. A fixed count takes the same rounds as the default error.
    const double least = std::max<double>(32, 10 / (quality_.error > 0 ? quality_.error : Settings{}.error));
    const double most = quality_.max_samples;
    ByPart<double> logs{};
    for (const Neighbour* other : neighbours_) {
        const ByPart<double> wanted = samples_wanted(other->difficulty, quality_);
        for (const Part part : {from_rays, from_lights})
            logs[part] += std::log(std::max(1.0, wanted[part])) / static_cast<double>(neighbours_.size());
    }
    const double rays = std::max(least, std::exp(logs[from_rays]));
    // A few light samples tell their own variance poorly, and a probe that is alone has nothing else to go by.
    const double lights = std::max(least / (neighbours_.empty() ? 2 : 8), std::exp(logs[from_lights]));
    return {2 * rays < most ? rays : most, std::min(most, lights)};
}

ProbeGather::Difficulty ProbeGather::difficulty() const {
    Difficulty found;
    for (const Part part : {from_rays, from_lights}) {
        found.variance[part] = scale_.relative(lux_, [&](std::uint32_t s) { return estimates_[s][part].variance; });
        found.samples[part] = rounds_[part].samples;
    }
    const LitLevel& level = gather_.context.level;
    for (std::uint32_t source = 0; source < scale_.sources; ++source) {
        // With a cache, rays have seen how bright things are. A whole path may yet find any lit surface.
        const double bright = level.has_cache() ? peaks_[source] / 2 : 2 * level.tracers[source]->bright_radiance();
        if (bright > 0) found.contrast = std::max(found.contrast, bright / gather_.expected_radiance(source));
    }
    return found;
}

ByPart<double> ProbeGather::samples_wanted(const Difficulty& difficulty, const Quality& quality) const {
    const double most = quality.max_samples;
    if (quality.error == 0) {
        // The lights get their share of what the rays are given.
        const ByPart<double> growth = growth_needed(difficulty.variance, difficulty.samples, 1);
        const double lights = growth[from_lights] * difficulty.samples[from_lights];
        return {most,
                lights > 0 ? most * std::min(1.0, lights / (growth[from_rays] * difficulty.samples[from_rays])) : 0};
    }
    ByPart<double> wanted = growth_needed(difficulty.variance, difficulty.samples, quality.error * quality.error);
    for (const Part part : {from_rays, from_lights}) wanted[part] *= difficulty.samples[part];
    if (const double all = wanted[from_rays] + wanted[from_lights]; all > 0) {
        for (double& part : wanted) part *= at_one_price(all, quality.knee) / all;
    }

    // Rays that have all missed a small bright thing agree, and look converged. But N rays can have missed only about
    // 1 / N of the sphere, so `contrast` / N of the light, which has to be within the error too. The limit is what a
    // black probe costs. With a cache it relies on its neighbours beyond that. Longer paths have more chances each.
    const double rays_per_path =
        static_cast<double>(gather_.context.rays - first_ray_) / std::max(1U, rounds_[from_rays].samples);
    const double limit = gather_.context.level.has_cache() ? 16 : 256 * std::min(1.0, PathNoise{}.rays / rays_per_path);
    wanted[from_rays] = std::max(wanted[from_rays], std::min(limit, difficulty.contrast) / quality.error);
    return {std::min(most, wanted[from_rays]), std::min(most, wanted[from_lights])};
}

/// Each round adds a sample at least, so `max_samples` ends them whatever the estimates say.
void ProbeGather::plan_rounds() {
    const Difficulty found = difficulty();
    const ByPart<double> wanted = samples_wanted(found, quality_);
    // A count that the neighbours chose is kept unless it is well short. It is as often too high, and a probe that
    // stopped by its own luck would be too dark on average.
    const double slack = neighbours_.empty() ? 1 : 1.3;
    const bool is_exact =
        quality_.error > 0 && found.variance[0] + found.variance[1] <= quality_.error * quality_.error;
    for (const Part part : {from_rays, from_lights}) {
        const double had = rounds_[part].samples, left = quality_.max_samples - had;
        if (!(wanted[part] > slack * had && had > 0) || (is_exact && part == from_lights)) continue;
        const double more = std::ceil(next_round(had, wanted[part]));
        planned_[part] = part == from_lights ? Gather::whole_sequences(more)
                                             : static_cast<std::uint32_t>(1.5 * more < left ? more : left);
    }
    if (!patches_) return;
    // Paths of radiance variance V give the squared probe error (1 + 4/3) V / (N L^2).
    const double paths = rounds_[from_rays].samples;
    path_noise_ = {
        static_cast<float>(std::max<double>(PathNoise{}.deviation, result().error * std::sqrt(paths * 3 / 7))),
        static_cast<float>(static_cast<double>(gather_.context.rays - first_ray_) / paths)};
    if (planned_[from_rays] > 0) adapt_paths();
}

bool ProbeGather::start_round() {
    round_.reset();
    const Part part = planned_[from_lights] > 0 ? from_lights : from_rays;
    const std::uint32_t count = std::exchange(planned_[part], 0);
    if (count == 0) return false;
    seed_ = mix_seed(seed_, 0);
    round_ = Round{part, count, seed_, part == from_rays ? &guide(count) : nullptr};
    gather_.start({{&origin_, 1}, &basis_}, *round_);
    return true;
}

const DirectionGuide& ProbeGather::guide(std::uint32_t rays) {
    // Each counts by the rays behind it. A neighbour's count for less than the probe's own, since they saw other edges.
    // The trials count as a first round does, so that a longer one soon outweighs them.
    const auto own = static_cast<float>(rounds_[from_rays].samples);
    constexpr float trials = 200, neighbours_share = 0.25f;
    float total = own + trials;
    std::vector<DirectionGuide::Lesson> lessons{{training_, own}, {trials_, trials}};
    for (const Neighbour* other : neighbours_) {
        lessons.push_back(
            {other->training, neighbours_share * static_cast<float>(other->difficulty.samples[from_rays])});
        total += lessons.back().weight;
    }
    for (DirectionGuide::Lesson& lesson : lessons) lesson.weight /= total;
    guide_.train({.centre = origin_.position, .rays = rays}, lessons);
    return guide_;
}

void ProbeGather::finish_round() {
    const Part part = round_.value().part;
    const double share = rounds_[part].add(round_.value().count);
    for (std::uint32_t source = 0; source < scale_.sources; ++source) {
        const Gathered& found = gather_.result(source);
        Estimate& estimate = estimates_[source][part];
        estimate.mean += (found.mean - estimate.mean) * share;
        if (basis_.extra_at != nullptr) estimate.extra += (found.extra - estimate.extra) * share;
        estimate.variance = estimate.variance * (1 - share) * (1 - share) + found.variance * share * share;
        if (part == from_lights) continue;
        peaks_[source] = std::max(peaks_[source], gather_.peak(source));
        for (int half = 0; half < 2 && gather_.context.level.cache.errors != nullptr; ++half)
            cache_errors_[source][half] += (found.cache_errors[half] - cache_errors_[source][half]) * share;
    }
    if (rounds_[from_rays].samples == 0) return;

    for (std::uint32_t source = 0; source < scale_.sources; ++source)
        lux_[source] = (estimates_[source][0].mean + estimates_[source][1].mean).row(0).cast<float>().transpose();
    gather_.expect(std::span(lux_).first(scale_.sources));
    if (part == from_lights) return;
    for (GuideSample& sample : training_) sample.variance *= static_cast<float>(1 - share);
    for (GuideSample& sample : gather_.training) sample.variance *= static_cast<float>(share);
    training_.insert(training_.end(), gather_.training.begin(), gather_.training.end());
    gather_.training.clear();
}

/// Whole paths aim at the bright patches from every vertex, and skip the shadow rays that could not matter.
void ProbeGather::adapt_paths() {
    const float radiance = gather_.expected_radiance(0), bright = gather_.context.level.tracers[0]->bright_radiance();
    // Where all is dark so far, it looks for the bright patches as a dim probe would.
    const float deviation = radiance > 0 ? radiance * path_noise_.deviation : bright / 64;
    if (deviation > 0) patches_.value().adapt(deviation, path_noise_.rays);
    gather_.context.faint = radiance > 0 ? 0.3f * deviation : 0;
}

void ProbeGather::remember() {
    constexpr std::size_t most_kept = 256;  // More would cost the next guides more time than they save rays.
    Neighbour& kept = earlier_.emplace_back(
        Neighbour{origin_.position, {lux_.begin(), lux_.begin() + scale_.sources}, difficulty(), training_});
    thin_out(kept.training, most_kept, unit_float(seed_));
}

double ProbeGather::rays_needed(const Quality& quality) const {
    const Difficulty found = difficulty();
    const ByPart<double> wanted = samples_wanted(found, quality);
    return static_cast<double>(gather_.context.rays - first_ray_) *
           std::max(1.0, (wanted[0] + wanted[1]) / (found.samples[0] + found.samples[1]));
}

TracedProbe ProbeGather::result(std::uint32_t source) const {
    const auto& [of_rays, of_lights] = estimates_[source];
    TracedProbe probe{.sh{to_sh(of_rays.mean + of_lights.mean)},
                      .paths = rounds_[from_rays].samples,
                      .rays = gather_.context.rays - first_ray_};
    if (&basis_ == &band2_probe_basis)
        Eigen::Vector<float, 5>::Map(probe.sh.band2.data()) =
            extra_moments(source).topRows<5>().rowwise().mean().cast<float>();
    const double scale = probe.paths > 0 ? scale_.squared(lux_, source) : 0;
    if (!(scale > 0)) return probe;
    probe.error = static_cast<float>(std::sqrt((of_rays.variance + of_lights.variance) / scale));

    // The even and the odd rays are independent, so their product holds none of their own noise. Each has half the sum,
    // and stands for three channels.
    const auto product = [&](int a, int b) {
        const Eigen::Vector4d both = cache_errors_[source][0].col(a).cwiseProduct(cache_errors_[source][1].col(b));
        return static_cast<float>(4 * 3 * (both[0] + probe_basis.direction_weight * both.tail<3>().sum()) / scale);
    };
    probe.cache_noise = product(0, 0);
    probe.cache_bias = (product(1, 2) + product(2, 1)) / 2;
    return probe;
}

TracedProbe trace_probe(const Tracer& tracer, const Vector3& position, const Quality& quality, std::uint64_t seed) {
    ProbeGather gather(tracer, {});
    gather.run(position, quality, seed);
    return gather.result();
}

}  // namespace libprobe::bake
