#pragma once

#include <memory>
#include <vector>

#include "lights/lamps.hpp"
#include "lights/lighting.hpp"
#include "lights/sky_light.hpp"
#include "math/sampler.hpp"

namespace libprobe::bake {

/// The lights that one kind of receiver takes directly.
struct LightSet {
    std::vector<Light> suns;
    std::shared_ptr<const SkyLight> sky;
    std::shared_ptr<const Lamps> lamps;

    /// Whether sample() has nothing to visit.
    [[nodiscard]] bool is_empty() const { return suns.empty() && !sky->is_sampled() && lamps->empty(); }

    /// Whether sample() gives other light for other random numbers.
    [[nodiscard]] bool is_noisy() const {
        return sky->is_sampled() || !lamps->empty() ||
               std::ranges::any_of(suns, [](const Light& sun) { return sun.angular_diameter > 0; });
    }

    /// Calls `visit(LightSample)` for each sun, for the sky if it is uneven, and for one of the lamps.
    /// `normal` is that of the receiving surface, or zero for a probe. Draws twice from `sampler` at most.
    template <class Visit>
    void sample(const Vector3& position, const Vector3& normal, Sampler& sampler, const Visit& visit) const {
        const Vector2 u = sampler.next_2d();
        for (const Light& sun : suns) visit(sample_punctual(sun, position, u));
        if (sky->is_sampled()) visit(sky->sample(u));
        if (!lamps->empty()) visit(lamps->sample(position, normal, sampler.next_1d(), u));
    }
};

class Lights {
public:
    Lights(const Geometry& geometry, const Lighting& lighting);

    void set_sky(const Sky& sky);
    void set_punctual(std::span<const Light> lights);
    /// After an emissive instance has moved.
    void rebuild_lamps();

    LightSet as_given;      ///< For a surface that is seen.
    LightSet for_surfaces;  ///< For one that only passes light on, and so times each `bounce`.
    LightSet for_probes;    ///< Without the lights whose direct light the engine draws.

private:
    const Geometry& geometry_;
    std::vector<Light> lamps_;
    std::vector<Rgb> emitter_tints_;
    float bounce_;
};

}  // namespace libprobe::bake
