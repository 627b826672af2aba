#include "verify/verify_lightmaps.hpp"

#include "atlas/side.hpp"
#include "gather/gather.hpp"
#include "lightmaps/ambient_occlusion.hpp"
#include "verify/lightmap_reader.hpp"
#include "verify/seen_points.hpp"

namespace libprobe::bake {
namespace {

constexpr std::uint64_t surface_stream = 0x74657865;  // Keeps these seeds apart from those of the bake.
constexpr float leak_factor = 3, black_factor = 5;

struct TracedLux {
    Rgb lux;
    float noise = 0;  ///< One standard deviation, in the lux of one channel.
};

/// A point that a player sees, and what the lightmap shows there.
struct SeenSample {
    Vec3 position, face_normal, normal;  ///< Just off the surface; and the interpolated normal.
    Rgb baked;
    float texel_size = 0;  ///< 0 if none was found.
    TracedLux truth;
};

float mean_of(const Rgb& lux) {
    return mean(to_eigen(lux));
}

/// From whole paths, with no guide and no cache.
TracedLux trace_lux(const Tracer& tracer, const Vector3& position, const Vector3& normal, const Quality& quality,
                    std::uint64_t seed) {
    Gather gather(tracer, {}, 0);
    const Origin origin{position, normal};
    Rounds rounds;
    Color lux = Color::Zero();
    double variance = 0;
    for (std::uint32_t count = 512;; count = rounds.samples) {
        const float share = rounds.add(count);
        lux *= 1 - share, variance *= (1 - share) * (1 - share);
        for (const Part part : {from_rays, from_lights}) {
            gather.run({{&origin, 1}}, {part, count, seed = mix_seed(seed, 0)});
            lux += share * gather.result(0).lux(), variance += share * share * gather.result(0).variance;
        }
        const auto noise = static_cast<float>(std::sqrt(variance / 3));
        if (!(noise > quality.error * mean(lux)) || rounds.samples >= quality.max_samples) return {to_rgb(lux), noise};
    }
}

class LightmapVerifier {
public:
    LightmapVerifier(const World& world, const Lightmaps& lightmaps, const ReferenceOptions& options)
        : world_(world), options_(options), reader_(geometry_.scene(), lightmaps) {}

    /// The first `options.count` are anywhere, and the next as many beside creases.
    [[nodiscard]] SeenSample sample(std::size_t index) const {
        constexpr std::uint32_t most_eyes = 64, looks_from_eye = 16;
        const std::uint64_t seed = seed_of(index);
        for (std::uint32_t attempt = 0; attempt < most_eyes; ++attempt) {
            Sampler sampler(mix_seed(seed, attempt), 0);
            const std::optional<Vector3> eye = places_.draw(sampler);
            for (std::uint32_t look = 0; eye && look < looks_from_eye; ++look) {
                const auto seen =
                    (index < options_.count ? look_anywhere : look_beside_crease)(geometry_, *eye, sampler);
                if (std::optional<SeenSample> found = seen ? read(*seen) : std::nullopt) {
                    found->truth =
                        truth_at({to_eigen(found->position), to_eigen(found->normal)}, options_.quality, seed);
                    return *found;
                }
            }
        }
        return {};
    }

    /// The least and the most light, beyond doubt, at a sample and at the points around it that it sees.
    [[nodiscard]] std::array<float, 2> range_around(const SeenSample& at, std::size_t index) const {
        constexpr int ways = 4;
        constexpr float reach = 1.5f, deviations = 3;  // Texels, that a linear read and a texel's own width span.
        const Frame frame(to_eigen(at.face_normal));
        std::array<float, 2> range{infinity, 0};
        for (int way = -1; way < ways; ++way) {
            Vector3 point = to_eigen(at.position);
            if (way >= 0) {
                const Vector3 direction = (way < 2 ? frame.x : frame.y) * (way % 2 == 0 ? 1 : -1);
                const auto wall = geometry_.intersect({point, direction, reach * at.texel_size}, Surfaces::all);
                point += direction * (wall ? wall->distance / 2 : reach * at.texel_size);
                if (!geometry_.occluded({point, -frame.z, at.texel_size / 8}, Surfaces::shown)) continue;
            }
            const auto [lux, noise] = truth_at({point, to_eigen(at.normal)}, {0.1f, options_.quality.max_samples},
                                               mix_seed(~seed_of(index), way + 1));
            range = {std::min(range[0], mean_of(lux) - deviations * noise),
                     std::max(range[1], mean_of(lux) + deviations * noise)};
        }
        return range;
    }

private:
    [[nodiscard]] TracedLux truth_at(const Origin& origin, const Quality& quality, std::uint64_t seed) const {
        const auto [lux, noise] = trace_lux(world_.tracer(), origin.position, origin.normal, quality, seed);
        const auto& occlusion = options_.ambient_occlusion;
        const float factor = occlusion ? ambient_factor(geometry_, *occlusion, {&origin, 1}, seed) : 1;
        return {lux * factor, noise * factor};
    }

    [[nodiscard]] std::uint64_t seed_of(std::size_t index) const {
        return mix_seed(mix_seed(options_.seed, surface_stream), index);
    }

    [[nodiscard]] std::optional<SeenSample> read(const SeenPoint& seen) const {
        const Hit& hit = seen.hit;
        const Side side(geometry_, hit.id.instance, hit.normal.dot(seen.normal()) < 0);
        const SidePoint point = side.at(hit.id.triangle, hit.u, hit.v);
        const auto reading = reader_.at(hit.id.instance, point.position, point.normal, point.tolerance);
        if (!reading) return std::nullopt;
        return SeenSample{to_vec3(point.position), to_vec3(point.normal),
                          to_vec3(side.shading(hit.id.triangle, hit.u, hit.v, point.normal).normal),
                          to_rgb(reading->lux), reading->texel_size};
    }

    const World& world_;
    const Geometry& geometry_ = world_.geometry();
    ReferenceOptions options_;
    LightmapReader reader_;
    StandingPlaces places_{
        world_.space(),
        Bounds(geometry_.bounds()).extend(Vector3(geometry_.bounds().max() + highest_standing * Vector3::UnitY()))};
};

float scale_of(const SeenSample& sample, float faint_lux) {
    return std::max(mean_of(sample.truth.lux), faint_lux);
}

Discrepancy discrepancy_of(const SeenSample& sample, float faint_lux) {
    const Vector3 truth = to_eigen(sample.truth.lux), difference = to_eigen(sample.baked).matrix() - truth;
    const float scale = std::max({truth.norm(), std::sqrt(3.0f) * faint_lux, std::numeric_limits<float>::min()});
    return {sample.position, difference.norm() / scale, luminance(sample.truth.lux), luminance(sample.baked)};
}

Verification summarize(std::span<const SeenSample> samples, float faint_lux) {
    VerificationTally tally;
    for (const SeenSample& sample : samples) {
        if (sample.texel_size == 0) continue;
        if (sample.truth.lux == Rgb{}) {
            tally.add_black(luminance(sample.baked));
        } else {
            tally.add(discrepancy_of(sample, faint_lux), sample.truth.noise / scale_of(sample, faint_lux));
        }
    }
    return std::move(tally).finish();
}

/// A tenth of the usual light, or where most is black, a thousandth of what a lit surface has.
float faint_lux_of(std::span<const SeenSample> samples, const Tracer& tracer) {
    std::vector<float> lux;
    for (const SeenSample& sample : samples) {
        if (sample.texel_size > 0) lux.push_back(mean_of(sample.truth.lux));
    }
    const float usual = percentile(lux, 0.5f);
    return usual > 0 ? usual / 10 : pi * tracer.bright_radiance() / 1000;
}

}  // namespace

LightmapVerification verify_lightmaps(const World& world, const Lightmaps& lightmaps, const ReferenceOptions& options,
                                      Scheduler& scheduler) {
    const LightmapVerifier verifier(world, lightmaps, options);
    const std::vector<SeenSample> samples =
        map_items(scheduler, verify_stage, 2 * options.count, 1, [&](std::size_t i) { return verifier.sample(i); });
    const float faint = faint_lux_of(samples, world.tracer());
    LightmapVerification found{summarize(std::span(samples).first(options.count), faint),
                               summarize(std::span(samples).last(options.count), faint),
                               {},
                               {},
                               faint};

    enum class Blemish : std::uint8_t { none, leak, black_line };
    const auto blemishes = map_items(scheduler, verify_stage, samples.size(), 1, [&](std::size_t i) {
        const float baked = mean_of(samples[i].baked), truth = mean_of(samples[i].truth.lux);
        const auto judge = [&](float least, float most) {
            return baked > leak_factor * most + faint       ? Blemish::leak
                   : baked < (least - faint) / black_factor ? Blemish::black_line
                                                            : Blemish::none;
        };
        if (samples[i].texel_size == 0 || judge(truth, truth) == Blemish::none) return Blemish::none;
        const auto [least, most] = verifier.range_around(samples[i], i);
        return judge(least, most);
    });
    for (std::size_t i = 0; i < samples.size(); ++i) {
        if (blemishes[i] == Blemish::none) continue;
        Blemishes& kind = blemishes[i] == Blemish::leak ? found.leaks : found.black_lines;
        ++kind.count;
        kind.worst.push_back(discrepancy_of(samples[i], faint));
    }
    keep_worst(found.leaks.worst);
    keep_worst(found.black_lines.worst);
    return found;
}

}  // namespace libprobe::bake
