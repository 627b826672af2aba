#include "lightmaps/texel_sampler.hpp"

#include "atlas/side.hpp"
#include "solve/glimpses.hpp"

namespace libprobe::bake {
namespace {

/// In radii. A texel in a corner sees the next wall from very near, where one light for a whole cell would show.
constexpr float nearest_cell = 0.4f;
/// A ray is a find if it brings this many times the mean.
constexpr float notable_light = 2.5f;
constexpr float most_guided = 0.75f;

}  // namespace

TexelGuide::TexelGuide(std::span<const Find> finds, std::span<const Texel> group) {
    float total = 0;
    for (const Find& find : finds) total += find.weight;
    // The finds' weight is the relative variance that they cause, over 4. Where that is little, the cosine does best.
    share = std::min(most_guided, total / (total + 0.5f));
    if (!(share > 0.15f)) {
        share = 0;
        return;
    }
    Bounds box;
    for (const Texel& texel : group) box.extend(to_eigen(texel.position));
    const float width = box.diagonal().norm() + group[0].size;
    // What is near moves as the origin does, so it is spread over wider bins.
    const auto level = [&](const Find& find) {
        const float widths = (to_eigen(find.point) - box.center()).norm() / width;
        return widths > 8 ? 6 : widths > 3 ? 5 : 4;
    };
    // Past a texel or two, they differ more than the finest bins would tell.
    directions = SphereGuide(group.size() > 4 ? 5 : 6);
    for (const Find& find : finds)
        directions.add((to_eigen(find.point) - box.center()).normalized(), level(find), find.weight);
    directions.finish(1e-4f * total);
}

TexelSampler::TexelSampler(const SurfaceLight& surfaces, const Atlas& atlas, const Texel& texel,
                           const std::optional<Color>& expected, float darkest_lux, bool wants_slopes)
    : surfaces_(surfaces), reader_(surfaces, nearest_cell), texel_(texel), wants_slopes_(wants_slopes) {
    const Geometry& geometry = surfaces.tracer.geometry();
    const Side side(geometry, atlas.charts[texel.chart].instance, atlas.charts[texel.chart].is_back);
    is_plain_ = texel.cover > 0.999f && texel.clearance > texel.size;
    for (std::size_t k = 0; k < sites_.size() && texel.sites[k].weight > 0; ++k) {
        const auto [triangle, u, v, weight] = texel.sites[k];
        const SidePoint point = side.at(triangle, u, v);
        auto [normal, bulge, is_turned_up] = side.shading(triangle, u, v, point.normal);
        const bool is_flat = normal.dot(point.normal) > 0.99999f;
        if (const float length = bulge.norm(); !is_flat && length > 0) {
            if (const auto hit = geometry.intersect({point.position, bulge / length, 2 * length}, Surfaces::solid))
                bulge *= hit->distance / 2 / length;
        }
        if (is_turned_up) bulge = -2 * point.tolerance * point.normal;
        sites_[k] = {point.position, point.normal, normal, is_flat ? point.position : Vector3(point.position + bulge)};
        is_plain_ &= is_flat && std::abs(point.normal.dot(point.position - sites_[0].position)) < point.tolerance &&
                     point.normal.dot(sites_[0].face_normal) > 0.999999f;
    }

    Color light = expected.value_or(Color::Zero());
    if (!expected && !surfaces.light.empty()) {
        const Surface own{sites_[0].position, sites_[0].face_normal, 0};
        if (const auto cell = reader_.cell_at(own, infinity, surfaces.map.candidates(own.position, own.normal)))
            light = to_eigen(surfaces.light[*cell][indirect_light].irradiance);
    }
    reader_.expect(light);
    expected_lux_ = std::max(mean(light), darkest_lux);
}

TexelSampler::Origin TexelSampler::origin(const Vector2& u) const {
    if (is_plain_) {
        const Vector2 disc = sample_disc(u) * (texel_.size / std::sqrt(pi));
        const Vector3& up = sites_[0].face_normal;
        const Vector3 aside =
            to_eigen(texel_.position) - sites_[0].position + Frame(up).to_world({disc.x(), disc.y(), 0});
        const Vector3 position = sites_[0].position + (aside - up * up.dot(aside));
        return {position, up, up, position};
    }
    std::size_t k = 0;
    for (float rest = u.x() - texel_.sites[0].weight; rest > 0 && k < 3 && texel_.sites[k + 1].weight > 0;)
        rest -= texel_.sites[++k].weight;
    return sites_[k];
}

/// The weights between rays and light samples take a ray as drawn by the cosine, however it was: they need only sum
/// to 1.
Departure TexelSampler::departure(const Origin& origin, float cosine) const {
    return {origin.position, origin.normal, &surfaces_.tracer.lights().for_probes, cosine / pi};
}

/// Light from one direction is exactly linear in the normal, as long as it stays in front: E(m) = E m . w / n . w.
/// That gives the slopes along the surface. The one along the normal n says how much a surface loses by tilting either
/// way, which is nothing in even light, where it gains at one horizon what it loses at the other. Over such light the
/// mean of n . w is 2 / 3, so 3 n . w - 2 is right for that, and for light from above.
void TexelSampler::add_slopes(TexelSample& sum, const Color& lux, const Vector3& direction, const Vector3& normal,
                              bool is_point) const {
    if (!wants_slopes_) return;
    constexpr float least_cosine = 0.05f;
    const float cosine = direction.dot(normal);
    const Vector3 slope =
        (direction - cosine * normal) / std::max(cosine, least_cosine) + normal * (is_point ? 1 : 3 * cosine - 2);
    sum.slopes.noalias() += lux.matrix() * slope.transpose();
}

TexelSample TexelSampler::sample_rays(std::uint32_t count, const TexelGuide& guide, std::uint64_t seed,
                                      std::vector<Find>& finds) {
    const auto guided = static_cast<std::uint32_t>(guide.share * static_cast<float>(count)), plain = count - guided;
    TexelSample sum;
    const std::size_t first_find = finds.size();
    for (const bool is_guided : {false, true}) {
        const std::uint32_t rays = is_guided ? guided : plain;
        seed = mix_seed(seed, 0);
        std::array<double, 2> squared_steps{};
        std::array<Color, 2> last{Color::Zero(), Color::Zero()};
        float last_distance = 1e6f;
        for (std::uint32_t first = 0, cursor = 0; first < rays; first += RayBundle::capacity) {
            const auto size = static_cast<std::uint32_t>(std::min<std::size_t>(RayBundle::capacity, rays - first));
            std::array<Departure, RayBundle::capacity> from;
            std::array<float, RayBundle::capacity> rates;  // Rays of both kinds for each steradian.
            RayBundle bundle;
            for (std::uint32_t i = 0; i < size; ++i) {
                const std::uint64_t hash = mix_seed(~seed, first + i);
                const Origin start = origin({unit_float(hash), unit_float(hash << 24)});
                const auto [direction, weight] =
                    is_guided
                        ? guide.directions.choose(first + i, rays, seed, cursor)
                        : SphereGuide::Choice{
                              Frame(start.normal).to_world(sample_cosine(stratified_point(first + i, rays, seed))), 0};
                from[i] = departure(start, direction.dot(start.normal));
                if (!(from[i].density > 0)) continue;
                const float density = is_guided ? 1 / weight : guided > 0 ? guide.directions.density(direction) : 0;
                rates[i] = static_cast<float>(plain) * from[i].density +
                           static_cast<float>(guided) * density * uniform_density;
                bundle.add({start.toward(direction), direction});
            }
            bundle.cast(surfaces_);
            for (std::uint32_t i = 0, lane = 0; i < size; ++i) {
                Color lux = Color::Zero();
                if (from[i].density > 0) {
                    const Arrival arrival = bundle[lane++];
                    Sampler sampler(seed + 1, first + i);
                    const Color light = reader_.radiance(arrival, from[i], sampler) * (pi * from[i].density);
                    if (std::isfinite(light.sum())) lux = light / rates[i];
                    add_slopes(sum, lux, arrival.ray.direction, from[i].normal, false);
                    // The sky is put at the depth of what was beside it, where the neighbours see the same opening.
                    if (arrival.hit) last_distance = arrival.hit->distance;
                    if (mean(lux) * rates[i] > notable_light * expected_lux_ * from[i].density) {
                        finds.push_back({to_vec3(arrival.ray.origin + arrival.ray.direction * last_distance),
                                         uniform_density * rates[i] * mean(lux) * mean(lux)});
                    }
                }
                sum.lux += lux;
                for (std::uint32_t lag = 0; lag < std::min(2U, first + i); ++lag)
                    squared_steps[lag] += (lux - last[lag]).matrix().cast<double>().squaredNorm();
                last = {lux, last[0]};
            }
        }
        if (rays > 1) sum.variance += static_cast<float>(variance_from_steps(squared_steps) * rays / (rays - 1));
    }
    const float radiance = std::max(expected_lux_, mean(sum.lux)) / pi;
    for (Find& find : std::span(finds).subspan(first_find)) find.weight = find.weight / radiance / radiance;
    // If far more came than was expected, all rays were finds, and that is no guide.
    if (finds.size() - first_find > plain / 2 + guided) finds.resize(first_find);
    return sum;
}

TexelSample TexelSampler::sample_lights(std::uint32_t count, std::uint64_t seed) {
    const LightSet& lights = surfaces_.tracer.lights().for_probes;
    TexelSample sum;
    std::array<Color, light_sequences> parts;
    for (std::uint32_t k = 0; k < light_sequences; ++k) {
        parts[k] = Color::Zero();
        for (std::uint32_t i = 0; i < count / light_sequences; ++i) {
            Sampler sampler(mix_seed(seed, k), i);
            const Origin from = origin(sampler.next_2d());
            lights.sample(from.position, from.normal, sampler, [&](const LightSample& sample) {
                const float cosine = sample.direction.dot(from.normal);
                const bool is_point = sample.density == infinity;
                Color lux = sample.light * (cosine / static_cast<float>(count));
                if (!(cosine > 0 && lux.sum() > 0 && lux.sum() < infinity)) return;
                if (!is_point) lux *= mis_weight(sample.density, cosine / pi);
                ++reader_.context.rays;
                lux *= transmittance(surfaces_.tracer.geometry(),
                                     {from.toward(sample.direction), sample.direction, sample.distance});
                parts[k] += lux;
                add_slopes(sum, lux, sample.direction, from.normal, is_point);
            });
        }
        sum.lux += parts[k];
    }
    for (const Color& part : parts)
        sum.variance +=
            (part - sum.lux / light_sequences).matrix().squaredNorm() * light_sequences / (light_sequences - 1);
    return sum;
}

std::vector<Find> TexelSampler::glimpse(std::uint64_t seed) {
    const std::vector<Glimpse> glimpses = glimpse_patches(reader_, departure(sites_[0], 1), expected_lux_ / pi, seed);
    float radiance = expected_lux_ / pi;
    for (const Glimpse& glimpse : glimpses) radiance += glimpse.share * glimpse.radiance;
    std::vector<Find> finds;
    finds.reserve(glimpses.size());
    for (const auto& [point, share, seen] : glimpses)
        finds.push_back({to_vec3(point), share * (seen / radiance) * (seen / radiance) / 2});
    return finds;
}

}  // namespace libprobe::bake
