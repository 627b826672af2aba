#pragma once

// Baked levels that no scene would give: every probe, plane and texel is unrelated to its neighbours, so that a shader
// which reads the wrong one is far out.

#include <random>

#include "core/baked_level.hpp"
#include "core/reflection_probe.hpp"
#include "core/volume.hpp"

namespace libprobe::test {

class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}

    float between(float low, float high) { return low + (high - low) * static_cast<float>(engine_() >> 8) * 0x1p-24f; }
    int below(int count) { return static_cast<int>(engine_() % count); }
    Vec3 point(const Box& box);
    Vec3 direction();
    Rgb color(float low, float high) { return {between(low, high), between(low, high), between(low, high)}; }

private:
    std::mt19937 engine_;
};

/// Its probes span a million to one.
std::shared_ptr<const Volume> random_volume(Dice& dice, const Grid& grid, bool packed, bool guarded);

std::shared_ptr<const ReflectionProbe> random_reflection(Dice& dice, const Vec3& position, std::optional<Box> box,
                                                         std::uint32_t resolution);

}  // namespace libprobe::test
