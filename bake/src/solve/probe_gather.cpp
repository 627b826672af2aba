#include "solve/probe_gather.hpp"

#include <numeric>

namespace libprobe::bake {
namespace {

/// In radii. Nearer than this, a cell would fill much of the probe's view.
constexpr float least_cell_distance = 0.3f;

// Rounds, as shares of the rays so far. Short ones give the guide time to learn.
constexpr double least_growth = 0.25, most_growth = 2;
constexpr std::uint32_t rays_per_light_sample = 8;  ///< At first.
constexpr double light_share_of_variance = 0.25;    ///< Of what the error allows.
/// A probe looks for what one ray in this many, over the error, would find. Beyond that it relies on its neighbours.
constexpr double most_surprise = 16;

/// A step between two rays is an edge if it is this share of the mean radiance.
constexpr double notable_step = 0.5;
/// The guide's floor, where no edge is known: a relative variance, and a share of that of all edges.
constexpr double least_variance = 0.1, least_share_of_variance = 0.03;

/// Probes whose light is within this factor learn fully from each other.
constexpr double alike_light = 2;
constexpr float neighbours_say = 0.4f;  ///< Of all together, beside the probe's own edges.
constexpr std::size_t finds_per_probe = 64;
constexpr int shared_find_level = 6;
constexpr std::uint32_t least_rays_to_share = 1024;  ///< A shorter round would not repay adding their finds.

/// The weights of bands 0 and 1 in the square of probe_error().
constexpr double band0_norm = double{sh_y0} * sh_y0, band1_norm = 4.0 / 9 * sh_y1 * sh_y1;

double error_product(const Eigen::Vector4d& a, const Eigen::Vector4d& b) {
    return a[0] * b[0] + 4.0 / 9 * a.tail<3>().dot(b.tail<3>());
}

/// The level of a SphereGuide whose bins hold about `share` of the sphere.
int level_for(float share) {
    return std::clamp(static_cast<int>(std::lround(-0.5f * std::log2(share))), 2, SphereGuide::finest_level);
}

}  // namespace

void ProbeGather::Estimate::add(const ShSum& round, double variance, std::uint32_t count, double round_weight) {
    sum.c += round.c * (round_weight / count);
    variance_sum += round_weight * round_weight * variance;
    weight += round_weight;
    samples += count;
}

ProbeGather::ProbeGather(const SurfaceLight& surfaces, const Vector3& position, const GatherQuality& quality,
                         std::uint64_t seed)
    : surfaces_(surfaces), reader_(surfaces, least_cell_distance), position_(position), quality_(quality), seed_(seed) {
    doubts_.fill(Eigen::Matrix<double, 4, 3>::Zero());
}

double ProbeGather::radiance_scale() const {
    return std::max((rays_.mean() + lights_.mean()).row(0).mean() * sh_y0, double{quality_.darkest_lux} / pi);
}

double ProbeGather::squared_scale() const {
    return std::max((rays_.mean() + lights_.mean()).row(0).squaredNorm(),
                    3 * std::pow(double{quality_.darkest_lux} / (pi * sh_y0), 2));
}

/// How much another probe's finds say about this one, from 0 to 1. One in much other light is in another room.
float ProbeGather::closeness(const ProbeGather& other) const {
    const double own = radiance_scale(), theirs = other.radiance_scale();
    return own > 0 && theirs > 0 ? static_cast<float>(std::min(1.0, alike_light * std::min(own / theirs, theirs / own)))
                                 : 1;
}

double ProbeGather::rays_wanted(std::span<const ProbeGather> neighbours) const {
    const double whole = quality_.error * quality_.error * squared_scale();
    const double allowed = std::max(whole - lights_.variance(), whole / 2);
    // Between the 1 / N of noise and the faster fall of a guide that is still learning.
    const double for_noise = rays_.variance() > 0 ? rays_.samples * std::pow(rays_.variance() / allowed, 0.6) : 0;

    // Rays that have all missed a small bright thing agree, and look converged. But N rays can have missed only about
    // 1 / N of the sphere, and the neighbours have seen how bright such a thing can be.
    double peak = 0;
    for (const ProbeGather& other : neighbours) peak = std::max(peak, double{other.peak_} * closeness(other));
    const double for_surprises = peak > 0 ? std::min(most_surprise, peak / 2 / radiance_scale()) / quality_.error : 0;
    return std::max(for_noise, for_surprises);
}

SphereGuide ProbeGather::make_guide(std::uint32_t rays, std::span<const ProbeGather> neighbours) const {
    const double scale = radiance_scale() > 0 && rays_.samples > 0 ? radiance_scale() : glanced_radiance_;
    int level = level_for(1 / static_cast<float>(rays));
    for (const Glimpse& glimpse : glimpses_)
        level = std::max(level, std::min(shared_find_level, level_for(glimpse.share)));
    SphereGuide guide(level);
    const auto toward = [&](const Vector3& point) { return (point - position_).stableNormalized(); };
    double total = 0;
    // The probe's own edges soon know better.
    const double glimpse_say = static_cast<double>(quality_.first_rays) / (quality_.first_rays + rays_.samples);
    for (const Glimpse& glimpse : glimpses_) {
        const auto weight =
            static_cast<float>(std::min(1e12, glimpse_say * glimpse.share * std::pow(glimpse.radiance / scale, 2)));
        guide.add(toward(glimpse.point), level_for(glimpse.share), weight);
        total += weight;
    }
    for (const Edge& edge : edges_) {
        const auto weight = static_cast<float>(
            std::min(1e12, edge.share * std::pow(edge.contrast / scale, 2) * edge.round_weight / rays_.weight));
        guide.add(toward(edge.point), level_for(2 * edge.share), weight);
        total += weight;
    }
    if (!neighbours.empty() && (rays >= least_rays_to_share || edges_.empty())) {
        float closeness_sum = 0;
        for (const ProbeGather& other : neighbours) closeness_sum += closeness(other);
        for (const ProbeGather& other : neighbours) {
            const float share = neighbours_say * closeness(other) / closeness_sum;
            for (const Find& find : other.finds_) {
                guide.add(toward(to_eigen(find.point)), shared_find_level, share * find.weight);
                total += share * find.weight;
            }
        }
    }
    guide.finish(static_cast<float>(least_variance + least_share_of_variance * total));
    return guide;
}

/// A few rays that count for nothing, but tell the reader what light to expect. Their upper quartile is not swayed by
/// one that strays into the sun.
void ProbeGather::glance() {
    RayBundle bundle;
    for (std::uint32_t i = 0, cursor = 0; i < RayBundle::capacity; ++i)
        bundle.add({position_, guide_.choose(i, RayBundle::capacity, seed_, cursor).direction});
    bundle.cast(surfaces_);
    std::array<Color, RayBundle::capacity> seen;
    for (std::uint32_t i = 0; i < seen.size(); ++i) {
        Sampler sampler(seed_, i);
        seen[i] = reader_.radiance(
            bundle[i], {position_, Vector3::Zero(), &surfaces_.tracer.lights().for_probes, uniform_density}, sampler);
    }
    std::ranges::sort(seen, {},
                      [](const Color& radiance) { return radiance.sum() < infinity ? radiance.sum() : infinity; });
    const Color typical = seen[seen.size() * 3 / 4];
    reader_.expect(pi * typical);

    const float usual = std::max(mean(typical), quality_.darkest_lux / pi);
    glimpses_ = glimpse_patches(
        reader_, {position_, Vector3::Zero(), &surfaces_.tracer.lights().for_probes, uniform_density}, usual, seed_);
    glanced_radiance_ = usual;
    for (const Glimpse& glimpse : glimpses_) glanced_radiance_ += glimpse.share * glimpse.radiance;
}

bool ProbeGather::start_round(std::span<const ProbeGather> neighbours) {
    std::uint32_t rays = quality_.first_rays;
    if (rays_.samples > 0) {
        // Each round adds a ray at least, so `max_rays` ends them whatever the estimates say.
        const double wanted = std::min<double>(rays_wanted(neighbours), quality_.max_rays);
        if (rays_.samples >= quality_.max_rays || !(wanted > rays_.samples)) return false;
        rays = static_cast<std::uint32_t>(
            std::clamp(1.03 * wanted - rays_.samples, least_growth * rays_.samples, most_growth * rays_.samples));
        guide_ = make_guide(rays, neighbours);
    } else {
        glance();
        if (!glimpses_.empty()) guide_ = make_guide(rays, {});
    }
    round_rays_ = std::clamp(rays, 1U, std::max(1U, quality_.max_rays - rays_.samples));
    // Fixed before the round, as a weight from its own spread would favour the rounds that missed light. Variance falls
    // as rays^-1.5 along edges, and later rounds are better guided too.
    round_weight_ = std::pow(static_cast<double>(round_rays_) * (rays_.samples + round_rays_), 0.85);
    notable_contrast_ = static_cast<float>(notable_step * radiance_scale());
    seed_ = mix_seed(seed_, 0);
    next_ray_ = cursor_ = 0;
    squared_steps_ = {};
    round_sum_ = {};
    return true;
}

bool ProbeGather::advance(std::uint32_t rays) {
    const std::uint32_t end = next_ray_ + std::min(rays, round_rays_ - next_ray_);
    std::array<float, RayBundle::capacity> weights;
    for (RayBundle bundle; next_ray_ < end; bundle.clear()) {
        for (std::uint32_t i = next_ray_; i < end && bundle.size() < RayBundle::capacity; ++i) {
            const SphereGuide::Choice choice = guide_.choose(i, round_rays_, seed_, cursor_);
            weights[bundle.size()] = choice.weight;
            bundle.add({position_, choice.direction});
        }
        bundle.cast(surfaces_);
        for (std::size_t i = 0; i < bundle.size(); ++i, ++next_ray_) add_ray(bundle[i], weights[i]);
    }
    if (next_ray_ < round_rays_) return false;
    finish_round();
    return true;
}

void ProbeGather::add_ray(const Arrival& arrival, float weight) {
    const Vector3& direction = arrival.ray.direction;
    Sampler sampler(seed_ + 1, next_ray_);
    Color cached = Color::Zero();
    Vector3 doubt = Vector3::Zero();
    Color radiance =
        reader_.follow(arrival, {position_, Vector3::Zero(), &surfaces_.tracer.lights().for_probes, uniform_density},
                       sampler, [&](std::uint32_t index, LightPart part, const Color& share) {
                           const SolvedLight& cell = surfaces_.light[index][part];
                           cached += share * to_eigen(cell.irradiance);
                           doubt += mean(share) * Vector3(cell.noise, cell.bias[0], cell.bias[1]);
                       });
    radiance += cached;
    if (!std::isfinite(radiance.sum())) radiance = Color::Zero();

    const double over_density = weight / uniform_density;
    const Sample sample{direction, arrival.hit ? arrival.hit->distance : 1e6f,
                        radiance.matrix().cast<double>() * over_density, mean(radiance), weight};
    const Eigen::Vector4d basis(sh_y0, sh_y1 * direction.y(), sh_y1 * direction.z(), sh_y1 * direction.x());
    round_sum_.c.noalias() += basis * sample.light.transpose();
    doubts_[next_ray_ % 2].noalias() +=
        basis * (doubt.cast<double>() * (over_density * round_weight_ / round_rays_)).transpose();
    peak_ = std::max(peak_, sample.radiance);

    for (std::uint32_t lag = 0; lag < std::min(2U, next_ray_); ++lag) {
        const Sample& other = last_[lag];
        squared_steps_[lag] +=
            (band0_norm + band1_norm) * (sample.light.squaredNorm() + other.light.squaredNorm()) -
            2 * (band0_norm + band1_norm * direction.dot(other.direction)) * sample.light.dot(other.light);
    }
    if (const float contrast = std::abs(sample.radiance - last_[0].radiance);
        next_ray_ > 0 && contrast > notable_contrast_) {
        // At the depth of the nearer surface, which hides the other: there the neighbours see the same edge.
        const Sample& brighter = sample.radiance > last_[0].radiance ? sample : last_[0];
        add_edge({position_ + brighter.direction * std::min(sample.distance, last_[0].distance),
                  brighter.weight / static_cast<float>(round_rays_), contrast, static_cast<float>(round_weight_)});
    }
    last_ = {sample, last_[0]};
}

/// Past a limit only every second edge is kept, and then every fourth, so that memory does not grow with the rays.
void ProbeGather::add_edge(Edge edge) {
    constexpr std::size_t most_edges = 1 << 14;
    if (++edges_met_ % edge_stride_ != 0) return;
    edge.round_weight *= static_cast<float>(edge_stride_);
    edges_.push_back(edge);
    if (edges_.size() < most_edges) return;
    for (std::size_t i = 0; i < most_edges / 2; ++i) (edges_[i] = edges_[2 * i]).round_weight *= 2;
    edges_.resize(most_edges / 2);
    edge_stride_ *= 2;
}

/// The lights that the probe sees directly. Four scrambles of one sequence tell the variance.
void ProbeGather::sample_lights_once(std::uint32_t count) {
    constexpr std::uint32_t light_sequences = 4;
    std::array<ShSum, light_sequences> sums;
    ShSum total;
    for (std::uint32_t k = 0; k < light_sequences; ++k) {
        for (std::uint32_t i = 0; i < count / light_sequences; ++i) {
            Sampler sampler(mix_seed(seed_ + 2 + k, lights_.samples), i);
            add_probe_light_sample(reader_.context, position_, sampler, sums[k]);
        }
        total.c += sums[k].c;
    }
    double squares = 0;
    for (const ShSum& sum : sums) {
        for (int channel = 0; channel < 3; ++channel) {
            const Eigen::Vector4d deviation = (sum.c - total.c / light_sequences).col(channel);
            squares += error_product(deviation, deviation);
        }
    }
    lights_.add(total, squares * light_sequences / (light_sequences - 1) / count / count, count, count);
}

void ProbeGather::finish_round() {
    const double variance = round_rays_ > 1 ? variance_from_steps(squared_steps_) / round_rays_ / (round_rays_ - 1) : 0;
    rays_.add(round_sum_, variance, round_rays_, round_weight_);
    guide_ = SphereGuide();

    if (!surfaces_.tracer.lights().for_probes.is_empty()) {
        sample_lights_once(std::bit_ceil(std::max(32U, round_rays_ / rays_per_light_sample)));
        while (lights_.samples < quality_.max_rays &&
               lights_.variance() > light_share_of_variance * quality_.error * quality_.error * squared_scale())
            sample_lights_once(std::bit_ceil(lights_.samples));
    }

    const double scale = radiance_scale();
    reader_.expect((rays_.mean() + lights_.mean()).row(0).cast<float>().transpose().array() * (pi * sh_y0));
    std::erase_if(edges_, [&](const Edge& edge) { return edge.contrast <= notable_step * scale; });
    finds_.clear();
    for (const Edge& edge : edges_) {
        const double relative = edge.contrast / scale;
        if (relative > 2)
            finds_.push_back(
                {to_vec3(edge.point), static_cast<float>(std::min(
                                          1e12, edge.share * relative * relative * edge.round_weight / rays_.weight))});
    }
    thin_out(finds_, finds_per_probe, unit_float(seed_));
}

GatheredProbe ProbeGather::result() const {
    GatheredProbe probe{{.paths = rays_.samples, .rays = reader_.context.rays}};
    const Eigen::Matrix<double, 4, 3> sh = rays_.mean() + lights_.mean();
    for (int i = 0; i < 4; ++i) probe.traced.sh.c[i] = to_rgb(sh.row(i).cast<float>().transpose().array());
    if (!(squared_scale() > 0)) return probe;
    probe.traced.error = static_cast<float>(std::sqrt((rays_.variance() + lights_.variance()) / squared_scale()));

    // The even and the odd rays are independent, so their product holds none of their own noise. Each has half the sum.
    const auto product = [&](int a, int b) { return 4 * error_product(doubts_[0].col(a), doubts_[1].col(b)); };
    const double unit = 3 / (rays_.weight * rays_.weight * squared_scale());
    probe.solve_noise = static_cast<float>(product(0, 0) * unit);
    probe.solve_bias = static_cast<float>((product(1, 2) + product(2, 1)) / 2 * unit);
    return probe;
}

void gather_together(std::span<ProbeGather> group) {
    for (bool is_busy = true; std::exchange(is_busy, false);) {
        for (ProbeGather& probe : group) {
            if (probe.start_round(group)) is_busy = probe.advance(~0U);
        }
    }
}

std::vector<std::uint32_t> group_nearby(std::span<const Vec3> positions, std::size_t size) {
    std::vector<std::uint32_t> order(positions.size());
    std::iota(order.begin(), order.end(), 0);
    for (std::vector<std::span<std::uint32_t>> parts{order}; !parts.empty();) {
        const std::span<std::uint32_t> part = parts.back();
        parts.pop_back();
        if (part.size() <= size) continue;
        Bounds box;
        for (const std::uint32_t i : part) box.extend(to_eigen(positions[i]));
        int axis = 0;
        box.sizes().maxCoeff(&axis);
        const std::size_t half = (part.size() + size - 1) / size / 2 * size;
        std::ranges::nth_element(part, part.begin() + static_cast<std::ptrdiff_t>(half), {}, [&](std::uint32_t i) {
            return std::tuple(positions[i][axis], positions[i][(axis + 1) % 3], i);
        });
        parts.insert(parts.end(), {part.first(half), part.subspan(half)});
    }
    return order;
}

}  // namespace libprobe::bake
