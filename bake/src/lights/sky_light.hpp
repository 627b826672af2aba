#pragma once

#include <vector>

#include "lights/light_sample.hpp"

namespace libprobe::bake {

/// The sky, and a way to sample its bright parts.
///
/// Bounce rays already sample an even sky as well as anything can. So only what stands above the mean is sampled here
/// (Karlik et al., "MIS Compensation", 2019), and a constant sky costs no shadow rays.
class SkyLight {
public:
    explicit SkyLight(const Sky& sky);

    struct Lookup {
        Color radiance;
        float density;  ///< With which sample() picks this direction, per steradian.
    };
    [[nodiscard]] Lookup look(const Vector3& direction) const;

    [[nodiscard]] bool is_sampled() const { return !row_cdf_.empty(); }
    /// Only if is_sampled().
    [[nodiscard]] LightSample sample(const Vector2& u) const;

    /// From the whole sky, its even part too.
    [[nodiscard]] LightSample sample_all(float choice, const Vector2& u) const;

    [[nodiscard]] const Sky& sky() const { return sky_; }

    /// Over all directions and the three channels.
    [[nodiscard]] float mean_radiance() const { return mean_radiance_; }

private:
    [[nodiscard]] Lookup texel(std::size_t column, std::size_t row) const;

    Sky sky_;
    float mean_radiance_ = 0;
    float threshold_ = 0;  ///< Radiance that a texel must pass to be sampled.
    float density_per_radiance_ = 0;
    std::vector<float> row_heights_;  ///< y at the top of each row, and at the bottom of the last.
    std::vector<float> row_cdf_, column_cdfs_;
};

}  // namespace libprobe::bake
