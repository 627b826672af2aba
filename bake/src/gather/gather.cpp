#include "gather/gather.hpp"

#include <bit>

namespace libprobe::bake {
namespace {

/// Metres: so far off that all the level sees a point the same way.
constexpr float sky_distance = 1e6f;
/// Past this many, the training samples are thinned out, so that memory does not grow with the rays.
constexpr std::size_t most_training_samples = 1 << 14;

/// The summed variance of samples along the Hilbert curve, from the sums of their squared steps to the next sample and
/// to the one after. Each is alone in its stratum, so nothing else can tell it. Half the mean square is N + 0.98 E to
/// the next and N + 1.41 E to the one after, for noise N and edges E, whose share grows as the root of the distance
/// along the curve. Within a stratum it is N + 0.53 E: twice the first less the second.
double variance_from_steps(const std::array<double, 2>& squares) {
    return std::min(std::max({0.0, 2 * squares[0] - squares[1], 0.55 * squares[0]}), squares[0]) / 2;
}

/// Point `index` of the R2 sequence (Roberts 2018), which spreads any run of points evenly over the unit square.
Vector2 spread_point(std::uint32_t index, std::uint64_t seed) {
    const auto coordinate = [&](std::uint32_t step, std::uint64_t start) {
        return static_cast<float>((index * step + static_cast<std::uint32_t>(start)) >> 8) * 0x1p-24f;
    };
    return {coordinate(0xc13fa9a9, seed), coordinate(0x91e10da6, seed >> 32)};
}

}  // namespace

const Basis irradiance_basis{[](const Vector3&, const Vector3&, bool) { return Eigen::Vector4f(1, 0, 0, 0); }};

void Gather::expect(std::span<const Color> lux) {
    context.reader.expect(lux);
    for (std::uint32_t source = 0; source < scale_.sources; ++source)
        radiance_scales_[source] = static_cast<float>(std::sqrt(scale_.squared(lux, source) / 3)) / pi;
}

bool Gather::has_lights(LightChoice lights) const {
    return std::ranges::any_of(std::span(context.level.tracers).first(scale_.sources),
                               [&](const Tracer* tracer) { return !(tracer->lights().*lights).is_empty(); });
}

std::uint32_t Gather::whole_sequences(double samples) {
    return light_sequences * std::bit_ceil(static_cast<std::uint32_t>(std::ceil(0.75 * samples / light_sequences)));
}

void Gather::start(const GatherSite& site, const Round& round) {
    site_ = site, round_ = round;
    next_ = 0;
    steps_.clear();
    last_distance_ = sky_distance;
    last_directions_.fill(Vector3::Zero());
    for (std::uint32_t source = 0; source < scale_.sources; ++source) {
        results_[source].mean.setZero();
        if (site.basis->extra_at != nullptr) results_[source].extra.setZero();
        if (context.level.cache.errors != nullptr) results_[source].cache_errors.fill(Moments::Zero());
        if (round.part == from_lights) sequences_[source].fill(Moments::Zero());
        if (round.part == from_rays) traces_[source] = {{Eigen::Array3d::Zero(), Eigen::Array3d::Zero()}, 0, 0, {}};
    }
}

bool Gather::advance(std::uint32_t count) {
    const std::uint32_t end = next_ + std::min(count, round_.count - next_);
    while (next_ < end)
        round_.part == from_rays ? cast_rays(std::min<std::uint32_t>(rays_per_batch, end - next_)) : add_light_sample();
    if (next_ < round_.count) return false;
    finish();
    return true;
}

Origin Gather::origin_at(const Vector2& u) const {
    std::size_t chosen = 0;
    float below = 0;
    for (const Origin& origin : site_.origins.first(site_.origins.size() - 1))
        chosen += (below += origin.share) <= u.x();
    Origin origin = site_.origins[chosen];
    if (site_.radius > 0) {
        const Vector2 disc = sample_disc(u) * site_.radius;
        origin.lifted = origin.position += Frame(origin.normal).to_world({disc.x(), disc.y(), 0});
    }
    return origin;
}

/// Ray i lies in stratum i of the Hilbert curve, which the guide or the cosine maps to a direction.
Gather::Launch Gather::launch(std::uint32_t index, Ray& ray) const {
    const std::uint64_t hash = mix_seed(round_.strata, index);
    const float place = unit_float(hash) + round_.shift;
    const double t = (index + double{place < 1 ? place : place - 1}) / round_.count;
    const Origin origin = origin_at(spread_point(index, round_.seed));

    DirectionGuide::Choice choice;
    if (round_.guide != nullptr && round_.guide->is_trained()) {
        choice = round_.guide->choose(t, hash);
    } else if (origin.normal.isZero(0)) {
        choice = {sample_sphere(hilbert_point(t, hash)), uniform_density};
    } else {
        const Vector3 local = sample_cosine(hilbert_point(t, hash));
        choice = {Frame(origin.normal).to_world(local), local.z() / pi};
    }
    ray = {origin.toward(choice.direction), choice.direction};
    // The weights between rays and light samples take a ray as unguided, however it was drawn: they need only sum to 1.
    const float density = irradiance_response(origin.normal, choice.direction).pdf;
    return {{origin.position, origin.normal, site_.lights, density},
            choice.direction,
            pi * density / choice.density,
            uniform_density / choice.density / static_cast<float>(round_.count)};
}

void Gather::cast_rays(std::uint32_t count) {
    std::array<Launch, rays_per_batch> launches;
    std::array<Arrival, rays_per_batch> batch;
    std::size_t size = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
        launches[i] = launch(next_ + i, batch[size].ray);
        size += launches[i].weight > 0 ? 1 : 0;
    }
    cast_batch(context, std::span(batch).first(size));
    for (std::uint32_t i = 0, lane = 0; i < count; ++i, ++next_)
        add_ray(launches[i], launches[i].weight > 0 ? &batch[lane++] : nullptr);
}

/// `arrival` is null for a ray below the horizon, which brings nothing.
void Gather::add_ray(const Launch& launch, const Arrival* arrival) {
    // A direction is drawn often because it is noisy, so its paths keep more importance than their weight alone gives.
    if (arrival != nullptr)
        follow_path(context, *arrival, launch.from, std::sqrt(launch.weight / pi), {~round_.seed, next_}, path_);
    const double share = double{launch.weight} / round_.count;
    for (const auto& [cell, weight] : path_.reads) reads.push_back({cell, weight * static_cast<float>(share)});
    path_.reads.clear();

    const Eigen::Vector4d basis = site_.basis->at(launch.direction, launch.from.normal, false).cast<double>();
    const double direction_weight = site_.basis->direction_weight;
    const bool has_extra = site_.basis->extra_at != nullptr;
    Eigen::Vector<double, 6> extra = Eigen::Vector<double, 6>::Zero();
    if (has_extra) extra = site_.basis->extra_at(launch.direction).cast<double>();
    float rise = 0, fall = 0;  // The squares of the relative steps in radiance, of the sources that grew and shrank.
    for (std::uint32_t source = 0; source < scale_.sources; ++source) {
        const bool has_light = arrival != nullptr && std::isfinite(path_.radiance[source].sum());
        const Color radiance = has_light ? path_.radiance[source] : Color::Zero();
        const Eigen::Array3d lux = radiance.cast<double>() * share;
        results_[source].mean.noalias() += basis * lux.matrix().transpose();
        if (has_extra) results_[source].extra.noalias() += extra * lux.matrix().transpose();
        if (has_light && context.level.cache.errors != nullptr)
            results_[source].cache_errors[next_ % 2].noalias() +=
                basis * (path_.cache_error[source].cast<double>() * share).transpose();

        Trace& trace = traces_[source];
        for (std::uint32_t lag = 0; lag < std::min(2U, next_); ++lag) {
            const double turn = 1 - launch.direction.dot(last_directions_[lag]);
            trace.squared_steps[lag] += (1 + direction_weight) * (lux - trace.last_lux[lag]).square().sum() +
                                        2 * direction_weight * turn * (lux * trace.last_lux[lag]).sum();
        }
        trace.last_lux = {lux, trace.last_lux[0]};
        if (arrival == nullptr) continue;
        trace.peak = std::max(trace.peak, mean(radiance));
        const float change = mean(radiance) - std::exchange(trace.last_radiance, mean(radiance));
        const float step = radiance_scales_[source] > 0 ? change / radiance_scales_[source] : 0;
        (step > 0 ? rise : fall) += step * step;
    }
    if (arrival != nullptr) {
        const auto sources = static_cast<float>(scale_.sources);
        learn(launch, arrival->hit ? arrival->hit->distance : sky_distance,
              (rise > fall ? 1 : -1) * (rise + fall) / sources);
    }
    last_directions_ = {launch.direction, last_directions_[0]};
}

/// `step` is the square of the relative step in radiance from the last ray, with its sign.
void Gather::learn(const Launch& launch, float distance, float step) {
    const float last_distance = std::exchange(last_distance_, distance),
                last_share = std::exchange(last_share_, launch.share);
    // A step of less than the mean radiance is as a texture makes everywhere, and the guide's floor stands for it.
    if (next_ == 0 || !(std::abs(step) > 1)) return;
    // Along the brighter ray. Sites on one surface find the bright place itself again. Probes lie far apart, and share
    // only the edge that hides it. The sky is put at the depth of what was beside it, where others see the same
    // opening.
    const float brighter = step > 0 ? distance : last_distance, nearer = std::min(distance, last_distance);
    const float depth = brighter < sky_distance && round_.pooled_sites > 1 ? brighter : nearer;
    const float share = step > 0 ? launch.share : last_share;
    steps_.push_back({to_vec3(launch.from.position + (step > 0 ? launch.direction : last_directions_[0]) * depth),
                      depth * std::sqrt(4 * pi * share / round_.pooled_sites),
                      std::min(1e30f, share * std::abs(step))});
    if (steps_.size() >= most_training_samples) thin_out(steps_, most_training_samples / 2, unit_float(round_.seed));
}

void Gather::add_light_sample() {
    const std::uint32_t sequence = next_ % light_sequences;
    Sampler sampler(mix_seed(round_.seed, sequence), next_++ / light_sequences);
    const Origin origin = origin_at(site_.origins.size() > 1 || site_.radius > 0 ? sampler.next_2d() : Vector2::Zero());
    for (std::uint32_t source = 0; source < scale_.sources; ++source) {
        sample_lights(
            context, source, {origin.position, origin.normal, site_.lights}, 1 / pi, sampler,
            [&](const Vector3& direction) { return irradiance_response(origin.normal, direction); },
            [&](const LightSample& light) {
                return Ray{origin.toward(light.direction), light.direction, light.distance};
            },
            [&](const LightSample& light, const Color& lux) {
                const Eigen::Vector4f basis =
                    site_.basis->at(light.direction, origin.normal, light.density == infinity);
                sequences_[source][sequence].noalias() +=
                    basis.cast<double>() * lux.matrix().cast<double>().transpose();
                if (site_.basis->extra_at == nullptr) return;
                results_[source].extra.noalias() += site_.basis->extra_at(light.direction).cast<double>() *
                                                    (lux.matrix().cast<double>() / round_.count).transpose();
            });
    }
}

void Gather::finish() {
    const double count = round_.count;
    for (std::uint32_t source = 0; source < scale_.sources; ++source) {
        Gathered& result = results_[source];
        result.variance = 0;
        if (round_.part == from_rays) {
            if (count > 1) result.variance = variance_from_steps(traces_[source].squared_steps) * count / (count - 1);
            continue;
        }
        for (const Moments& sum : sequences_[source]) result.mean += sum / count;
        for (const Moments& sum : sequences_[source]) {
            const Moments off = sum / count - result.mean / light_sequences;
            result.variance +=
                (off.row(0).squaredNorm() + site_.basis->direction_weight * off.bottomRows<3>().squaredNorm()) *
                light_sequences / (light_sequences - 1);
        }
    }
    if (steps_.empty()) return;
    // The steps were measured against the light that was expected, and count for less if more came.
    float surplus = 0;
    for (std::uint32_t source = 0; source < scale_.sources; ++source) {
        const float ratio =
            radiance_scales_[source] > 0 ? mean(results_[source].lux()) / (pi * radiance_scales_[source]) : 0;
        surplus += std::clamp(ratio * ratio, 1.0f, 1e30f) / static_cast<float>(scale_.sources);
    }
    for (const auto& [point, width, variance] : steps_) training.push_back({point, width, variance / surplus});
}

}  // namespace libprobe::bake
