#pragma once

#include "trace/vertex.hpp"

namespace libprobe::bake {

/// A sum of samples of radiance SH: a row for each coefficient, a column for each channel.
struct ShSum {
    Eigen::Matrix<double, 4, 3> c = Eigen::Matrix<double, 4, 3>::Zero();

    /// `light` is radiance from `direction`, over the density of that direction.
    void add(const Vector3& direction, const Color& light) {
        if (!(light.sum() > 0 && light.sum() < infinity)) return;
        const Eigen::Vector4d basis(sh_y0, sh_y1 * direction.y(), sh_y1 * direction.z(), sh_y1 * direction.x());
        c.noalias() += basis * light.matrix().cast<double>().transpose();
    }
};

// A probe's light is the mean of its paths plus the mean of its light samples. Multiple importance sampling keeps the
// two from counting anything twice.

/// Adds one path to `sum`, and returns the mean radiance that its first ray brought. `weight` is the uniform density
/// over the density of that ray's direction.
float add_probe_path(PathContext& context, const Ray& ray, float weight, Sampler& sampler, ShSum& sum);

/// Adds one sample of the lights that a probe sees directly.
void add_probe_light_sample(PathContext& context, const Vector3& position, Sampler& sampler, ShSum& sum);

/// One sample of the irradiance that a lightmap holds, for a surface with this `normal`.
[[nodiscard]] Color trace_surface_path(PathContext& context, const Vector3& position, const Vector3& normal,
                                       Sampler& sampler);

[[nodiscard]] CameraSample trace_camera_path(PathContext& context, const Ray& ray, Sampler& sampler, Bounces bounces);

}  // namespace libprobe::bake
