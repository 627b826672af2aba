#pragma once

// What the samples of one texel add up to. Light that a surface reflects is kept beside that surface's albedo, so that
// a filter can smooth their ratio, the lighting, and leave textures sharp.

#include <algorithm>
#include <cmath>

#include "libprobe/vector_math.hpp"

namespace libprobe::bake {

constexpr float channel_sum(const Rgb& c) {
    return c.r + c.g + c.b;
}

struct LightSums {
    Rgb reflected, albedo;
    float moment = 0;  ///< The sum of albedo * lighting^2, over channel sums.
    float samples = 0;

    void add(const LightSums& other) {
        reflected = reflected + other.reflected;
        albedo = albedo + other.albedo;
        moment += other.moment;
        samples += other.samples;
    }

    [[nodiscard]] bool met_surface() const { return channel_sum(albedo) > 0; }

    /// These two are only for sums that met a surface.
    [[nodiscard]] float lighting() const { return channel_sum(reflected) / channel_sum(albedo); }
    [[nodiscard]] float mean_squared_lighting() const { return moment / channel_sum(albedo); }

    /// Of lighting(), were the samples independent.
    [[nodiscard]] float variance() const {
        if (!met_surface()) return 0;
        return std::max(0.0f, mean_squared_lighting() - lighting() * lighting()) / samples;
    }
};

/// Of rays that stop at the first surface. They cost a fraction of a path, and carry all the sharp detail.
struct ViewSums {
    LightSums direct;
    Rgb emitted;
    float peak = 0;       ///< The largest channel sum of emitted and direct light found within the texel.
    Vec3 normal, offset;  ///< Of the hits; the offset is from the probe.
    float hits = 0;

    void add(const ViewSums& other) {
        direct.add(other.direct);
        emitted = emitted + other.emitted;
        peak = std::max(peak, other.peak);
        normal = normal + other.normal;
        offset = offset + other.offset;
        hits += other.hits;
    }

    /// The mean per ray of one of the sums.
    [[nodiscard]] Rgb mean(const Rgb& sum) const { return sum * (1 / direct.samples); }
};

/// The surface that a texel shows.
struct TexelSurface {
    Vec3 normal, offset;  ///< The normal is zero for the sky.

    [[nodiscard]] static TexelSurface of(const ViewSums& view) {
        const float size = length(view.normal);
        return size > 0 ? TexelSurface{view.normal * (1 / size), view.offset * (1 / view.hits)} : TexelSurface{};
    }

    /// 1 on one plane, falling to 0 across an edge.
    [[nodiscard]] float likeness(const TexelSurface& other) const {
        float facing = (1 + dot(normal, other.normal)) / 2;
        facing *= facing, facing *= facing, facing *= facing;

        // The squared sine of the angle by which the two points miss each other's plane halves the weight at 13
        // degrees.
        const Vec3 apart = other.offset - offset;
        const float rise = std::min(std::abs(dot(apart, normal)), std::abs(dot(apart, other.normal)));
        const float tilt = 20 * rise * rise / (dot(apart, apart) + 1e-30f);
        return facing / (1 + tilt * tilt);
    }
};

}  // namespace libprobe::bake
