#include "guiding/light_survey.hpp"

#include "material/surface.hpp"
#include "math/sampling.hpp"

namespace libprobe::bake {
namespace {

/// Light from infinitely far away enters through the rectangle that the scene's box covers, seen from the source.
Photon photon_from_afar(const Bounds& scene, const LightSample& source, const Vector2& u) {
    const Frame frame(source.direction);
    const Vector3 half = scene.sizes() / 2;
    const Vector3 reach(frame.x.cwiseAbs().dot(half), frame.y.cwiseAbs().dot(half), 1.01f * half.norm());
    const Vector3 offset((2 * u.x() - 1) * reach.x(), (2 * u.y() - 1) * reach.y(), reach.z());
    return {scene.center() + frame.to_world(offset), -source.direction, source.light * (4 * reach.x() * reach.y())};
}

void follow_photon(const Geometry& geometry, const Photon& photon, int most_bounces, Sampler& sampler,
                   std::vector<LitPoint>& points) {
    Ray ray{photon.origin, photon.direction};
    float flux = mean(photon.flux);
    for (int bounce = 0; bounce < most_bounces && flux > 0; ++bounce) {
        const auto hit = geometry.intersect(ray, Surfaces::all_but_glass);
        if (!hit) return;
        const Surface surface = read_surface(geometry, ray, *hit);
        const float albedo = mean(surface.base_color), survival = std::sqrt(albedo);
        if (std::isnormal(flux * albedo)) points.push_back({surface.position, surface.normal, flux * albedo});
        if (sampler.next_1d() >= survival) return;
        flux *= albedo / survival;
        ray = {surface.above(), Frame(surface.normal).to_world(sample_cosine(sampler.next_2d()))};
    }
}

}  // namespace

std::vector<LitPoint> survey_light(const Geometry& geometry, const LightSet& lights, const PhotonBatch& batch) {
    std::vector<LitPoint> points;
    if (geometry.bounds().isEmpty()) return points;

    // Each kind of source gets as many photons however weak it is, since a candle is all the light of its own room.
    const auto send = [&](std::uint64_t kind, const auto& emit) {
        for (std::uint32_t i = batch.first; i < batch.last; ++i) {
            Sampler sampler(kind, i);
            const Vector2 u = sampler.next_2d(), w = sampler.next_2d();
            Photon photon = emit(sampler.next_1d(), u, w);
            photon.flux /= batch.total;
            follow_photon(geometry, photon, batch.most_bounces, sampler, points);
        }
    };
    if (lights.lamps->flux() > 0) {
        send(0, [&](float choice, const Vector2& u, const Vector2& w) { return lights.lamps->emit(choice, u, w); });
    }
    if (lights.sky->mean_radiance() > 0) {
        send(1, [&](float choice, const Vector2& u, const Vector2& w) {
            return photon_from_afar(geometry.bounds(), lights.sky->sample_all(choice, w), u);
        });
    }
    if (const std::size_t suns = lights.suns.size(); suns > 0) {
        send(2, [&](float choice, const Vector2& u, const Vector2& w) {
            LightSample sun =
                sample_punctual(lights.suns[static_cast<std::size_t>(double{choice} * suns)], Vector3::Zero(), w);
            sun.light *= suns;
            return photon_from_afar(geometry.bounds(), sun, u);
        });
    }
    return points;
}

}  // namespace libprobe::bake
