#pragma once

#include "guiding/patch_guide.hpp"
#include "lights/lights.hpp"
#include "trace/tracer.hpp"

namespace libprobe::bake {

/// What the paths of one probe, or one camera ray, share.
struct PathContext {
    const Tracer& tracer;
    PatchGuide* guide = nullptr;
    /// Radiance that is small beside the noise of one path, in cd/m^2. Shadow rays for less are cast only now and then.
    float faint = 0;
    std::uint64_t rays = 0;
};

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

[[nodiscard]] CameraSample trace_camera_path(PathContext& context, const Ray& ray, Sampler& sampler, Bounces bounces);

}  // namespace libprobe::bake
