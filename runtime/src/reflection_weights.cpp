// Which reflection probes apply at a point. A probe covers the part of its box that it sees, and what it sees up to
// half a metre beyond, so that rooms blend in a doorway and never through a wall. Whatever is left uncovered, such as
// the space behind a pillar, goes by the boxes alone.

#include <algorithm>
#include <limits>

#include "core/baked_level.hpp"
#include "core/reflection_probe.hpp"
#include "libprobe/runtime/reflection_set.hpp"

namespace libprobe::runtime {
namespace {

using ReflectionProbes = std::span<const std::shared_ptr<const ReflectionProbe>>;

/// Metres beyond its box over which a probe fades out.
constexpr float reflection_fade = 0.5f;

/// With the fade around it, so that it is never 0.
float faded_volume(const Box& box) {
    const Vec3 size = box.max - box.min + Vec3{2, 2, 2} * reflection_fade;
    return size.x * size.y * size.z;
}

/// Metres from the nearer end of `box` along `axis`; negative outside.
float depth_in_box(const Box& box, const Vec3& position, int axis) {
    return std::min(position[axis] - box.min[axis], box.max[axis] - position[axis]);
}

/// Adds to a probe's weight, and keeps the heaviest probes in order.
void add_weight(ReflectionWeights& result, std::uint32_t probe, float weight) {
    if (!(weight > 0)) return;
    std::size_t slot = 0;
    while (slot < result.count && result.probes[slot] != probe) ++slot;
    if (slot < result.count) {
        weight += result.weights[slot];
    } else if (result.count < ReflectionWeights::capacity) {
        ++result.count;
    } else if (weight <= result.weights[--slot]) {
        return;
    }
    for (; slot > 0 && result.weights[slot - 1] < weight; --slot) {
        result.probes[slot] = result.probes[slot - 1];
        result.weights[slot] = result.weights[slot - 1];
    }
    result.probes[slot] = probe;
    result.weights[slot] = weight;
}

void scale_to_sum(ReflectionWeights& result, float wanted) {
    float sum = 0;
    for (std::size_t i = 0; i < result.count; ++i) sum += result.weights[i];
    for (std::size_t i = 0; i < result.count; ++i) result.weights[i] = result.weights[i] / sum * wanted;
}

/// From 0 to 1.
float coverage(const ReflectionProbe& probe, const Vec3& position) {
    if (!probe.box) return 0;
    float fade = 1;
    for (int axis = 0; axis < 3; ++axis) {
        const float t = 1 + depth_in_box(*probe.box, position, axis) / reflection_fade;
        if (!(t > 0)) return 0;
        if (t < 1) fade *= t * t * (3 - 2 * t);
    }
    return fade * probe.visibility(position);
}

/// The probes that cover `position`, with weights that add up to their joint coverage.
ReflectionWeights covering_probes(ReflectionProbes probes, const Vec3& position) {
    ReflectionWeights result;
    float uncovered = 1;
    for (std::uint32_t i = 0; i < probes.size(); ++i) {
        const std::optional<Box>& box = probes[i]->box;
        float weight = coverage(*probes[i], position);
        if (!box || weight == 0) continue;
        uncovered *= 1 - weight;
        // Boxes of like size cross-fade over their overlap, and one of under half the volume hides the larger.
        for (int axis = 0; axis < 3; ++axis) weight *= depth_in_box(*box, position, axis) + reflection_fade;
        const float volume = faded_volume(*box);
        for (const auto& other : probes) {
            if (other->box && 2 * faded_volume(*other->box) < volume) weight *= 1 - coverage(*other, position);
        }
        add_weight(result, i, weight / volume);
    }
    scale_to_sum(result, 1 - uncovered);
    return result;
}

/// The smallest box that holds `position`; or else the probes without a box, favouring those that are near and see
/// it; or else the nearest box, again favouring those that see it.
ReflectionWeights fallback_probes(ReflectionProbes probes, const Vec3& position) {
    ReflectionWeights unbounded;
    std::uint32_t nearest = 0;
    constexpr float far = std::numeric_limits<float>::infinity();
    std::pair<float, float> least{far, far};  // Distance, then volume.
    for (std::uint32_t i = 0; i < probes.size(); ++i) {
        const ReflectionProbe& probe = *probes[i];
        if (probe.box) {
            Vec3 outside;
            for (int axis = 0; axis < 3; ++axis)
                outside[axis] = std::min(depth_in_box(*probe.box, position, axis), 0.0f);
            const float distance = length(outside) * (probe.visibility(position) > 0 ? 1 : 1000);
            if (const std::pair rank{distance, faded_volume(*probe.box)}; rank < least) {
                least = rank;
                nearest = i;
            }
        } else {
            const Vec3 offset = position - probe.position;
            const float squared = dot(offset, offset) + 1e-4f;
            add_weight(unbounded, i, (probe.visibility(position) + 1e-6f) / (squared * squared));
        }
    }
    if (least.first == 0 || unbounded.count == 0) return {1, {nearest}, {1}};
    scale_to_sum(unbounded, 1);
    return unbounded;
}

}  // namespace

ReflectionWeights ReflectionSet::weights(const Vec3& position) const noexcept {
    const ReflectionProbes probes = probes_.snapshot()->reflection_probes;
    if (probes.empty()) return {};
    ReflectionWeights result = covering_probes(probes, position);
    float uncovered = 1;
    for (std::size_t i = 0; i < result.count; ++i) uncovered -= result.weights[i];
    if (uncovered > 1e-6f) {
        const ReflectionWeights rest = fallback_probes(probes, position);
        for (std::size_t i = 0; i < rest.count; ++i) add_weight(result, rest.probes[i], rest.weights[i] * uncovered);
    }
    scale_to_sum(result, 1);
    return result;
}

}  // namespace libprobe::runtime
