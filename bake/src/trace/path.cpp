#include "trace/path.hpp"

namespace libprobe::bake {
namespace {

// What a path is worth once it has reached a bright patch, however small its weight there.
constexpr float importance_at_patch = 0.5f;

struct PathState {
    Color throughput = Color::Ones();
    /// Times the throughput, how much the path matters beside a probe's average first ray.
    float importance = 1;
    /// Keeps a path alive whose throughput is low only because many like it go to the same bright patch.
    float promise = 1;
    std::uint32_t depth = 0;
    bool aims = false;
};

Color total_light(const CameraSample& sample) {
    return sample.emitted + sample.direct + sample.indirect;
}

/// In sample_patches(), `response(direction)` is the BsdfValue of the receiver, and
/// `sink(direction, light)` takes each estimate of what it reflects.
template <class Scattering>
class PathTracer {
public:
    explicit PathTracer(PathContext& context) : context_(context), geometry_(context.tracer.geometry()) {}

    CameraSample trace(const Ray& ray, const Departure& from, const PathState& state, Sampler& sampler,
                       Bounces bounces) {
        return walk(ray, cast(ray, from), from, state, sampler, bounces);
    }

    /// Extra rays for the reflected light of the bright patches. One counts only if it lands in the very patch that it
    /// was aimed at, so its density needs no sum over patches. The weights are the balance heuristic's.
    template <class Response, class Sink>
    void sample_patches(const Departure& from, std::uint32_t depth, Sampler& trunk, const Response& response,
                        const Sink& sink) {
        PatchGuide& guide = *context_.guide;
        const auto offers = static_cast<std::uint32_t>(guide.offers(from.aiming) + trunk.next_1d());
        for (std::uint32_t i = 0; i < offers; ++i) {
            Sampler sampler = trunk.branch((PatchGuide::most_offers + 1) * depth + i);
            const Vector2 choice = sampler.next_2d();
            const auto offer = guide.offer(from.position, choice, sampler.next_2d());
            const BsdfValue received = response(offer.direction);
            if (!(received.pdf > 0)) continue;
            const auto rate = guide.rate(offer.patch, from.position, offer.direction, from.aiming, received.pdf);
            if (!(offer.remainder * rate.offered < rate.traced)) continue;

            const Color radiance = reflected_by_patch(offer.patch, {from.position, offer.direction}, depth, sampler);
            const float chance_rate = from.survival * received.pdf;
            sink(offer.direction, received.value * radiance / (rate.traced + chance_rate));
            guide.record(offer.patch, mean(radiance), from.aiming / from.survival, rate.traced / chance_rate);
        }
    }

private:
    std::optional<Hit> cast(const Ray& ray, const Departure& from) {
        ++context_.rays;
        const bool is_from_camera = from.density == infinity;
        return geometry_.intersect(ray, is_from_camera ? Surfaces::shown : Surfaces::all);
    }

    [[nodiscard]] std::optional<std::uint32_t> patch_at(const Ray& ray, const Hit& hit) const {
        // Glass is in no patch, since the sky and the emitters behind it are not an extra ray's to bring.
        if (geometry_.has_glass() && geometry_.is_glass(hit.id.instance)) return std::nullopt;
        const Vector3 normal = hit.normal.dot(ray.direction) < 0 ? hit.normal : Vector3(-hit.normal);
        return context_.guide->patches().find(ray.origin + hit.distance * ray.direction, normal);
    }

    [[gnu::noinline]] Color reflected_by_patch(std::uint32_t patch, const Ray& ray, std::uint32_t depth,
                                               Sampler& sampler) {
        const auto hit = cast(ray, {});
        if (!hit || patch_at(ray, *hit) != patch) return Color::Zero();
        return total_light(
            walk(ray, hit, {}, {.importance = importance_at_patch, .depth = depth}, sampler, Bounces::all));
    }

    /// The part of a surface's reflected light that is left to a bounce ray, the extra rays bringing the rest.
    [[nodiscard]] float share_beside_patches(const Ray& ray, const Hit& hit, const Departure& from) const {
        const auto patch = from.aiming > 0 ? patch_at(ray, hit) : std::nullopt;
        if (!patch) return 1;
        const float own = from.survival * from.density;
        return own / (own + context_.guide->rate(*patch, ray.origin, ray.direction, from.aiming, from.density).traced);
    }

    /// Follows a path from its first hit to its end. It estimates the rendering equation (Kajiya 1986), unrolled over
    /// the path's vertices x_i:
    ///
    ///     L = sum over i of  T_i (w_hit Le(x_i)  +  share_i (N_i + P_i)),
    ///     T_i+1 = T_i share_i f cos / (density survival_i),   T_0 = 1.
    ///
    /// - T is `throughput`, and f cos / density the weight of the bounce ray.
    /// - N is sample_lights(). A light can be both sampled and hit, so each way gets the power heuristic's weight, of
    ///   which w_hit is the second (Veach and Guibas, "Optimally Combining Sampling Techniques", 1995).
    /// - P is sample_patches(): extra rays to bright patches, at a rate a per steradian that grows with `aiming`.
    ///   Bounce rays go the same way at the rate b = survival density. The balance heuristic gives an extra ray a / (a
    ///   + b) of what the patch reflects, and leaves the bounce ray `share` = b / (a + b). Outside a patch a = 0.
    /// - `survival` is the chance in Russian roulette (Arvo and Kirk, "Particle Transport and Image Synthesis", 1990).
    ///   It follows `importance`, the share of a typical first ray's worth that the vertex can still reflect, so that
    ///   survivors weigh alike. A path that `share` has thinned is about to bring much light, and `promise` makes up
    ///   for that.
    ///
    /// Importance, promise and aiming only choose rates that the estimator then divides by. They change its variance,
    /// and never its mean.
    LIBPROBE_FLATTEN CameraSample walk(Ray ray, std::optional<Hit> hit, Departure from, PathState path,
                                       Sampler& sampler, Bounces bounces) {
        CameraSample result;
        for (bool is_first = true;; hit = cast(ray, from), ++path.depth) {
            Color& seen = is_first ? result.emitted : result.indirect;
            if (!hit) {
                seen += path.throughput * light_of_sky(ray, from);
                return result;
            }
            const Surface surface = read_surface(geometry_, ray, *hit);
            seen += path.throughput * light_of_emitter(surface, ray, *hit, from);

            const float share = share_beside_patches(ray, *hit, from);
            path.throughput *= share;
            path.promise = std::max(path.promise, importance_at_patch / share);

            sampler.seek(dimensions_per_vertex * (path.depth + 1));
            if (surface.transmission > 0 && sampler.next_1d() < surface.transmission) {
                path.throughput *= surface.tint;
                ray.origin = surface.below();
                from.aiming = 0;  // Extra rays stop at glass.
                continue;
            }

            const Scattering scattering(geometry_, ray, *hit, surface);
            if (is_first)
                result.surface = {scattering.albedo(), scattering.normal(), (surface.position - from.position).norm()};
            if (bounces == Bounces::unlit) return result;
            const float importance = path.importance * (path.throughput * scattering.albedo()).maxCoeff();
            if (!(importance > 0)) return result;
            from = {surface.above(), surface.normal, &context_.tracer.lights().for_surfaces, 0,
                    survival_chance(importance * path.promise, path.depth)};

            const auto response = [&](const Vector3& wi) { return scattering.evaluate(wi); };
            const auto add_to = [&](Color& sum) {
                return [&](const Vector3& /*wi*/, const Color& light) { sum += path.throughput * light; };
            };
            sample_lights(context_, from, path.importance * path.promise * path.throughput.maxCoeff(), sampler,
                          response, add_to(is_first ? result.direct : result.indirect));
            if (bounces == Bounces::none) return result;

            sampler.seek(dimensions_per_vertex * (path.depth + 2) - 4);
            if (path.aims) {
                from.aiming = importance;
                sample_patches(from, path.depth + 1, sampler, response, add_to(result.indirect));
            }
            const auto bounce = scattering.sample(sampler);
            if (!bounce || (from.survival < 1 && sampler.next_1d() >= from.survival)) return result;
            path.throughput *= bounce->weight / from.survival;
            from.density = bounce->pdf;
            ray = {from.position, bounce->wi};
            is_first = false;
        }
    }

    PathContext& context_;
    const Geometry& geometry_;
};

template <class Function>
auto with_path_tracer(PathContext& context, const Function& function) {
    if (context.tracer.materials() == MaterialModel::pbr) return function(PathTracer<PbrScattering>(context));
    return function(PathTracer<DiffuseScattering>(context));
}

/// The weights at a probe take its first ray as uniform, however it was drawn: they need only sum to 1.
Departure leaving_probe(const PathContext& context, const Vector3& position) {
    return {position,
            Vector3::Zero(),
            &context.tracer.lights().for_probes,
            uniform_density,
            1,
            context.guide != nullptr && context.guide->is_active() ? 1.0f : 0.0f};
}

BsdfValue probe_response(const Vector3& /*direction*/) {
    return {Color::Ones(), uniform_density};
}

}  // namespace

float add_probe_path(PathContext& context, const Ray& ray, float weight, Sampler& sampler, ShSum& sum) {
    const Departure from = leaving_probe(context, ray.origin);
    // A direction is drawn often because it is noisy, so its paths keep more importance than their weight alone gives.
    const PathState state{.importance = std::sqrt(weight), .aims = from.aiming > 0};
    return with_path_tracer(context, [&](auto tracer) {
        if (state.aims)
            tracer.sample_patches(from, 0, sampler, probe_response,
                                  [&](const Vector3& w, const Color& light) { sum.add(w, light); });
        const Color radiance = total_light(tracer.trace(ray, from, state, sampler, Bounces::all));
        sum.add(ray.direction, radiance * (weight / uniform_density));
        return mean(radiance);
    });
}

void add_probe_light_sample(PathContext& context, const Vector3& position, Sampler& sampler, ShSum& sum) {
    sample_lights(context, leaving_probe(context, position), uniform_density, sampler, probe_response,
                  [&](const Vector3& w, const Color& light) { sum.add(w, light); });
}

Color trace_surface_path(PathContext& context, const Vector3& position, const Vector3& normal, Sampler& sampler) {
    const auto response = [&](const Vector3& wi) {
        const float cosine = std::max(0.0f, normal.dot(wi));
        return BsdfValue{Color::Constant(cosine), cosine / pi};
    };
    const Vector3 local = sample_cosine(sampler.next_2d());
    const Departure from{position, normal, &context.tracer.lights().for_probes, local.z() / pi};
    Color lux = Color::Zero();
    const auto add = [&](const Vector3& /*wi*/, const Color& light) { lux += light; };
    sample_lights(context, from, 1, sampler, response, add);
    with_path_tracer(context, [&](auto tracer) {
        lux +=
            pi * total_light(tracer.trace({position, Frame(normal).to_world(local)}, from, {}, sampler, Bounces::all));
    });
    return lux.sum() < infinity ? lux : Color::Zero();
}

CameraSample trace_camera_path(PathContext& context, const Ray& ray, Sampler& sampler, Bounces bounces) {
    const Departure from{ray.origin, Vector3::Zero(), &context.tracer.lights().for_probes, infinity};
    return with_path_tracer(context, [&](auto tracer) { return tracer.trace(ray, from, {}, sampler, bounces); });
}

}  // namespace libprobe::bake
