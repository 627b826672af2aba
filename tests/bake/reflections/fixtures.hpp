#pragma once

#include <random>

#include "core/baked_level.hpp"
#include "core/rgb9e5.hpp"
#include "libprobe/runtime/reflection_set.hpp"
#include "math/sampling.hpp"
#include "reflections/reflections.hpp"
#include "schedule/thread_scheduler.hpp"
#include "support/catch.hpp"
#include "support/scenes.hpp"
#include "world/world.hpp"

using namespace libprobe;
using namespace libprobe::bake;
using namespace libprobe::test;

class Dice {
public:
    float between(float low, float high) { return low + (high - low) * static_cast<float>(engine_() >> 8) * 0x1p-24f; }
    Vector2 square() {
        const float u = between(0, 1);
        return {u, between(0, 1)};
    }
    Vec3 direction() { return to_vec3(sample_sphere(square()).normalized()); }
    Vec3 inside(const Box& box, float margin) {
        Vec3 point;
        for (int axis = 0; axis < 3; ++axis) point[axis] = between(box.min[axis] + margin, box.max[axis] - margin);
        return point;
    }

private:
    std::mt19937 engine_{5};
};

inline float colour_distance(const Rgb& a, const Rgb& b) {
    return (to_eigen(a) - to_eigen(b)).matrix().norm();
}

inline BakedReflection bake_one(const Scene& scene, const Settings& settings, const ReflectionPlacement& placement,
                                unsigned threads = 1) {
    ThreadScheduler scheduler(threads);
    return bake_reflection_probe(World(scene, settings).tracer(), placement, settings.seed, settings.error, scheduler);
}

/// A sky image with `radiance(direction)` at the centre of each texel.
template <class Radiance>
Sky painted_sky(std::uint32_t width, const Radiance& radiance) {
    SkyImage image{width, width / 2};
    for (std::uint32_t y = 0; y < image.height; ++y) {
        for (std::uint32_t x = 0; x < width; ++x) {
            const float azimuth = 2 * pi * ((x + 0.5f) / width - 0.5f), polar = pi * (y + 0.5f) / image.height;
            image.texels.push_back(radiance(
                Vec3{std::sin(polar) * std::cos(azimuth), std::cos(polar), std::sin(polar) * std::sin(azimuth)}));
        }
    }
    return {.image = std::make_shared<const SkyImage>(std::move(image))};
}
