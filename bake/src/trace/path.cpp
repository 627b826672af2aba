#include "trace/path.hpp"

#include "core/inlining.hpp"
#include "core/prefetch.hpp"

namespace libprobe::bake {
namespace {

// Each vertex has its own block of a sampler's dimensions; the first block belongs to the caller.
constexpr std::uint32_t dimensions_per_vertex = 16, lobe_dimension = 5, bounce_dimension = 12;

/// What a path is worth once it has reached a bright patch, however small its weight there.
constexpr float importance_at_patch = 0.5f;
/// From then on, a ray is one of many that spread widely, and may read a cell from any distance.
constexpr std::uint32_t wary_depth = 2;

/// Russian roulette keeps paths at about equal importance. Where nothing absorbs, as in a sealed white room, that
/// would never end them, so the chance of reaching depth n also falls as 1 / n^2: slowly enough for the variance to
/// stay finite wherever any light is lost at all, and fast enough for the mean length to be finite where none is.
float survival_chance(float importance, std::uint32_t depth) {
    constexpr float importance_kept = 0.2f;
    constexpr std::uint32_t long_path = 24;
    return std::min(importance / importance_kept, depth < long_path ? 1 : 1 - 2.0f / static_cast<float>(depth));
}

Vector3 normal_toward(const Ray& ray, const Hit& hit) {
    return hit.normal.dot(ray.direction) < 0 ? hit.normal : Vector3(-hit.normal);
}

struct PathState {
    Color throughput = Color::Ones();
    /// Times the throughput, how much the path matters beside the site's average ray.
    float importance = 1;
    /// Keeps a path alive whose throughput is low only because many like it go to the same bright patch.
    float promise = 1;
    std::uint32_t depth = 0;
    bool aims = false;
};

template <class Scattering>
class PathTracer {
public:
    explicit PathTracer(PathContext& context)
        : context_(context), level_(context.level), geometry_(context.level.geometry()) {}

    /// The one path loop. It estimates the rendering equation (Kajiya 1986), unrolled over the path's vertices x_i:
    ///
    ///     L = sum over i of  T_i (w_hit Le(x_i)  +  share_i (N_i + P_i)),
    ///     T_i+1 = T_i share_i f cos / (density survival_i),   T_0 = 1.
    ///
    /// - T is `throughput`, and f cos / density the weight of the bounce ray. Neither depends on the light, so all
    ///   sources share the path, and each term goes to the source that it came from.
    /// - N is sample_lights(). A light can be both sampled and hit, so each way gets the power heuristic's weight, of
    ///   which w_hit is the second (Veach and Guibas, "Optimally Combining Sampling Techniques", 1995).
    /// - Where the cache has a cell, albedo / pi times its irradiance stands for all the later terms of the diffuse
    ///   lobe (Ward et al., "A Ray Tracing Solution for Diffuse Interreflection", 1988). Only a specular lobe goes on.
    /// - P is aim_at_patches(): extra rays to bright patches, at a rate a per steradian that grows with `aiming`.
    ///   Bounce rays go the same way at the rate b = survival density. The balance heuristic gives an extra ray a / (a
    ///   + b) of what the patch reflects, and leaves the bounce ray `share` = b / (a + b). Outside a patch a = 0.
    /// - `survival` is the chance in Russian roulette (Arvo and Kirk, "Particle Transport and Image Synthesis", 1990).
    ///   It follows `importance`, the share of a typical first ray's worth that the vertex can still reflect, so that
    ///   survivors weigh alike. A path that `share` has thinned is about to bring much light, and `promise` makes up
    ///   for that.
    ///
    /// Importance, promise and aiming only choose rates that the estimator then divides by. They change its variance,
    /// and never its mean.
    void follow(Arrival at, Departure from, PathState path, Sampler& sampler, PathLight& light) {
        for (;; at = cast(at.ray), ++path.depth) {
            if (!at.hit) {
                for (std::uint32_t source = 0; source < level_.sources; ++source)
                    light.radiance[source] += path.throughput * light_of_sky(*level_.tracers[source], at.ray, from);
                return;
            }
            const Surface surface = read_surface(geometry_, at.ray, *at.hit);
            for (std::uint32_t source = 0; source < level_.sources && surface.emission.maxCoeff() > 0; ++source) {
                light.radiance[source] +=
                    path.throughput * light_of_emitter(*level_.tracers[source], surface, at.ray, *at.hit, from);
            }
            if (from.aiming > 0) {
                const float share = share_beside_patches(at, from);
                path.throughput *= share;
                path.promise = std::max(path.promise, importance_at_patch / share);
            }

            const std::uint32_t dimension = dimensions_per_vertex * (path.depth + 1);
            sampler.seek(dimension);
            if (surface.transmission > 0 && sampler.next_1d() < surface.transmission) {
                path.throughput *= surface.tint;
                at.ray.origin = surface.below();
                from.aiming = 0;  // Extra rays stop at glass.
                continue;
            }

            Scattering scattering(geometry_, at.ray, *at.hit, surface);
            const auto importance = [&] {
                return path.importance * (path.throughput * scattering.albedo()).maxCoeff();
            };
            if (!(importance() > 0)) return;
            if (const auto cell = context_.reader.cell_at(
                    surface, path.depth < wary_depth ? at.hit->distance : infinity, at.cells, context_.rays)) {
                read_cell(*cell, surface, path.throughput * scattering.take_matte(sampler) * (1 / pi), sampler, light);
                // A faint lobe is followed only now and then.
                const float chance = survival_chance(importance(), 0);
                sampler.seek(dimension + lobe_dimension);
                if (!(chance > 0) || (chance < 1 && sampler.next_1d() >= chance)) return;
                path.throughput /= chance;
            }

            from = {surface.above(), surface.normal, &Lights::for_surfaces, 0,
                    survival_chance(importance() * path.promise, path.depth)};
            const auto response = [&](const Vector3& wi) { return scattering.evaluate(wi); };
            const float worth = path.importance * path.promise * path.throughput.maxCoeff();
            for (std::uint32_t source = 0; source < level_.sources; ++source)
                light.radiance[source] +=
                    path.throughput * sampled_light(context_, source, from, worth, sampler, response);

            sampler.seek(dimension + bounce_dimension);
            if (path.aims) {
                from.aiming = importance();
                light.radiance[0] += path.throughput * aim_at_patches(from, path.depth + 1, sampler, scattering);
            }
            const auto bounce = scattering.sample(sampler);
            if (!bounce || (from.survival < 1 && sampler.next_1d() >= from.survival)) return;
            path.throughput *= bounce->weight / from.survival;
            from.density = bounce->pdf;
            at.ray = {from.position, bounce->wi};
        }
    }

    /// A camera's ray goes through glass to the first surface, whose light is kept in parts for a filter.
    void look(Ray ray, Sampler sampler, Bounces bounces, std::span<CameraSample> samples) {
        const Tracer& tracer = *level_.tracers[0];
        const Departure eye{ray.origin, Vector3::Zero(), &Lights::for_probes, infinity};
        CameraSample seen;
        for (PathState path;; ++path.depth) {
            const std::optional<Hit> hit = geometry_.intersect(ray, Surfaces::shown);
            if (!hit) {
                seen.emitted += path.throughput * light_of_sky(tracer, ray, eye);
                std::ranges::fill(samples, seen);
                return;
            }
            const Surface surface = read_surface(geometry_, ray, *hit);
            seen.emitted += path.throughput * light_of_emitter(tracer, surface, ray, *hit, eye);
            sampler.seek(dimensions_per_vertex * (path.depth + 1));
            if (surface.transmission > 0 && sampler.next_1d() < surface.transmission) {
                path.throughput *= surface.tint;
                ray.origin = surface.below();
                continue;
            }
            const Scattering scattering(geometry_, ray, *hit, surface);
            seen.surface = {scattering.albedo(), scattering.normal(), (surface.position - eye.position).norm()};
            if (bounces == Bounces::all || bounces == Bounces::none) {
                seen.direct = path.throughput *
                              sampled_light(context_, 0, {surface.above(), surface.normal, &Lights::as_given}, 1,
                                            sampler, [&](const Vector3& wi) { return scattering.evaluate(wi); });
            }
            std::ranges::fill(samples, seen);
            if (bounces == Bounces::all || bounces == Bounces::only)
                bounce_from(surface, scattering, path, sampler, samples);
            return;
        }
    }

private:
    Arrival cast(const Ray& ray) {
        ++context_.rays;
        Arrival arrival{ray, geometry_.intersect(ray, Surfaces::all)};
        if (arrival.hit && level_.has_cache()) {
            arrival.cells = level_.cache.map->candidates(ray.origin + ray.direction * arrival.hit->distance,
                                                         normal_toward(ray, *arrival.hit));
        }
        return arrival;
    }

    /// The radiance of one source along a ray that branches off a path.
    [[gnu::noinline]] Color branch(const Arrival& at, const Departure& from, const PathState& path, Sampler& sampler) {
        PathLight light;
        light.radiance[0].setZero();
        follow(at, from, path, sampler, light);
        return light.radiance[0];
    }

    void bounce_from(const Surface& surface, const Scattering& scattering, const PathState& path, const Sampler& first,
                     std::span<CameraSample> samples) {
        if (const auto cell = context_.reader.cell_of_site(surface, context_.rays))
            context_.reader.expect(std::array{to_eigen(level_.cache.light(*cell, 0).indirect)});
        for (std::uint32_t i = 0; i < samples.size(); ++i) {
            Sampler sampler = first.later_path(i);
            sampler.seek(dimensions_per_vertex * (path.depth + 1) + bounce_dimension);
            const auto bounce = scattering.sample(sampler);
            if (!bounce || !(bounce->weight.maxCoeff() > 0)) continue;
            const Departure from{surface.above(), surface.normal, &Lights::as_given, bounce->pdf};
            samples[i].indirect =
                branch(cast({from.position, bounce->wi}), from,
                       {.throughput = path.throughput * bounce->weight, .depth = path.depth + 1}, sampler);
        }
    }

    void read_cell(std::uint32_t cell, const Surface& surface, const Color& weight, const Sampler& sampler,
                   PathLight& light) {
        const IrradianceCache& cache = level_.cache;
        if (cache.lights == nullptr) return light.reads.push_back({cell, weight});
        for (std::uint32_t source = 0; source < level_.sources; ++source) {
            const bool samples_lights = context_.reader.is_outshone(cell, source);
            const CellLight& cached = cache.light(cell, source);
            Color lux = to_eigen(samples_lights ? cached.indirect : cached.whole);
            if (samples_lights) lux += direct_lux(context_, source, surface.above(), surface.normal, sampler);
            light.radiance[source] += weight * lux;
            if (cache.errors == nullptr) continue;
            const CellError& error = cache.error(cell, source);
            const auto& [noise, bias] = samples_lights ? error.indirect : error.whole;
            light.cache_error[source] += mean(weight) * Vector3(noise, bias[0], bias[1]);
        }
    }

    /// Extra rays for the reflected light of the bright patches. One counts only if it lands in the very patch that it
    /// was aimed at, so its density needs no sum over patches. The weights are the balance heuristic's.
    [[gnu::noinline]] Color aim_at_patches(const Departure& from, std::uint32_t depth, Sampler& trunk,
                                           const Scattering& scattering) {
        PatchGuide& guide = *context_.patches;
        Color sum = Color::Zero();
        const auto offers = static_cast<std::uint32_t>(guide.offers(from.aiming) + trunk.next_1d());
        for (std::uint32_t i = 0; i < offers; ++i) {
            Sampler sampler = trunk.branch((PatchGuide::most_offers + 1) * depth + i);
            const Vector2 choice = sampler.next_2d();
            const auto offer = guide.offer(from.position, choice, sampler.next_2d());
            const BsdfValue received = scattering.evaluate(offer.direction);
            if (!(received.pdf > 0)) continue;
            const auto rate = guide.rate(offer.patch, from.position, offer.direction, from.aiming, received.pdf);
            if (!(offer.remainder * rate.offered < rate.traced)) continue;

            const Arrival at = cast({from.position, offer.direction});
            const Color radiance = at.hit && patch_at(at.ray, *at.hit) == offer.patch
                                       ? branch(at, {}, {.importance = importance_at_patch, .depth = depth}, sampler)
                                       : Color::Zero();
            const float chance_rate = from.survival * received.pdf;
            sum += received.value * radiance / (rate.traced + chance_rate);
            guide.record(offer.patch, mean(radiance), from.aiming / from.survival, rate.traced / chance_rate);
        }
        return sum;
    }

    [[nodiscard]] std::optional<std::uint32_t> patch_at(const Ray& ray, const Hit& hit) const {
        // Glass is in no patch, since the sky and the emitters behind it are not an extra ray's to bring.
        if (geometry_.has_glass() && geometry_.is_glass(hit.id.instance)) return std::nullopt;
        return context_.patches->patches().find(ray.origin + hit.distance * ray.direction, normal_toward(ray, hit));
    }

    /// The part of a surface's reflected light that is left to a bounce ray, the extra rays bringing the rest.
    [[nodiscard]] float share_beside_patches(const Arrival& at, const Departure& from) const {
        const auto patch = at.hit ? patch_at(at.ray, *at.hit) : std::nullopt;
        if (!patch) return 1;
        const float own = from.survival * from.density;
        return own /
               (own +
                context_.patches->rate(*patch, at.ray.origin, at.ray.direction, from.aiming, from.density).traced);
    }

    PathContext& context_;
    const LitLevel& level_;
    const Geometry& geometry_;
};

template <class Function>
void with_path_tracer(PathContext& context, const Function& function) {
    if (context.level.tracers[0]->materials() == MaterialModel::pbr)
        return function(PathTracer<PbrScattering>(context));
    function(PathTracer<DiffuseScattering>(context));
}

}  // namespace

LIBPROBE_FLATTEN void cast_batch(PathContext& context, std::span<Arrival> batch) {
    const Geometry& geometry = context.level.geometry();
    const IrradianceCache& cache = context.level.cache;
    context.rays += batch.size();
    std::array<Vector3, rays_per_batch> points;
    std::array<std::uint32_t, rays_per_batch> nodes;
    std::array<Arrival*, rays_per_batch> landed;
    std::size_t count = 0;
    for (Arrival& arrival : batch) {
        arrival.hit = geometry.intersect(arrival.ray, Surfaces::all);
        arrival.cells = {};
        if (!arrival.hit || cache.map == nullptr) continue;
        geometry.prefetch(arrival.hit->id);
        points[count] = arrival.ray.origin + arrival.ray.direction * arrival.hit->distance;
        nodes[count] = normal_class(normal_toward(arrival.ray, *arrival.hit));
        landed[count++] = &arrival;
    }
    if (count == 0) return;
    std::array<CellMap::Range, rays_per_batch> found;
    cache.map->candidates(std::span(points).first(count), nodes, found);
    for (std::size_t i = 0; i < count; ++i) {
        landed[i]->cells = found[i];
        if (const std::optional<Hit>& hit = landed[i]->hit) prefetch_surface(geometry, *hit);
        prefetch(cache.map->cells().data() + found[i].first);
        if (cache.lights != nullptr) prefetch(cache.lights + found[i].first * cache.stride);
    }
}

LIBPROBE_FLATTEN void follow_path(PathContext& context, const Arrival& first, const Departure& from, float importance,
                                  Sampler sampler, PathLight& light) {
    for (std::uint32_t source = 0; source < context.level.sources; ++source)
        light.radiance[source].setZero(), light.cache_error[source].setZero();
    const PathState path{.importance = importance, .aims = context.patches != nullptr && context.patches->is_active()};
    with_path_tracer(context, [&](auto tracer) { tracer.follow(first, from, path, sampler, light); });
}

[[gnu::noinline]] Color direct_lux(PathContext& context, std::uint32_t source, const Vector3& position,
                                   const Vector3& normal, const Sampler& sampler) {
    return sampled_light(context, source, {position, normal, &Lights::for_surfaces}, 1, sampler,
                         [&](const Vector3& wi) { return irradiance_response(normal, wi); });
}

void trace_camera_path(const LitLevel& level, const Ray& ray, const Sampler& sampler, Bounces bounces,
                       std::span<CameraSample> samples) {
    PathContext context(level);
    with_path_tracer(context, [&](auto tracer) { tracer.look(ray, sampler, bounces, samples); });
}

}  // namespace libprobe::bake
