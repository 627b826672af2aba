// Which reflection probes apply at a point. A probe covers the part of its box that it sees, and what it sees up to
// half a metre beyond, so that rooms blend in a doorway and never through a wall. Whatever is left uncovered, such as
// the space behind a pillar, goes by the boxes alone.

#include <algorithm>
#include <limits>

#include "core/baked_level.hpp"
#include "core/reflection_probe.hpp"
#include "libprobe/runtime/reflection_set.hpp"
#include "room_frame.hpp"

namespace libprobe::runtime {
namespace {

using ReflectionProbes = std::span<const std::shared_ptr<const ReflectionProbe>>;

/// Metres beyond its box over which a probe fades out.
constexpr float reflection_fade = 0.5f;

/// With the fade around it, so that it is never 0.
float faded_volume(const ReflectionProbe& probe) {
    const Box box = RoomFrame(probe).box;
    const Vec3 size = box.max - box.min + Vec3{2, 2, 2} * reflection_fade;
    return size.x * size.y * size.z;
}

/// Metres from the nearer face of a probe's box, along each of its axes; negative outside.
Vec3 depth_in_box(const ReflectionProbe& probe, const Vec3& position) {
    const RoomFrame room(probe);
    const Vec3 point = room.point(position), above = point - room.box.min, below = room.box.max - point;
    return {std::min(above.x, below.x), std::min(above.y, below.y), std::min(above.z, below.z)};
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
    const Vec3 depth = depth_in_box(probe, position);
    float fade = 1;
    for (int axis = 0; axis < 3; ++axis) {
        const float t = 1 + depth[axis] / reflection_fade;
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
        float weight = coverage(*probes[i], position);
        if (weight == 0) continue;
        uncovered *= 1 - weight;
        // Boxes of like size cross-fade over their overlap, and one of under half the volume hides the larger.
        const Vec3 depth = depth_in_box(*probes[i], position);
        for (int axis = 0; axis < 3; ++axis) weight *= depth[axis] + reflection_fade;
        const float volume = faded_volume(*probes[i]);
        for (const auto& other : probes) {
            if (other->box && 2 * faded_volume(*other) < volume) weight *= 1 - coverage(*other, position);
        }
        add_weight(result, i, weight / volume);
    }
    scale_to_sum(result, 1 - uncovered);
    return result;
}

/// Falls with the fourth power of `offset`, so that the nearest few take nearly all. It is finite at 0.
float nearness(const Vec3& offset) {
    const float squared = dot(offset, offset) + 1e-4f;
    return 1 / (squared * squared);
}

/// The smallest box that holds `position`; or else the probes without a box; or else the boxes around it. Those two
/// blend by distance, and favour the probes that see it.
ReflectionWeights fallback_probes(ReflectionProbes probes, const Vec3& position) {
    // A box that is hidden counts as a thousand times as far.
    constexpr float hidden_box = 1e-12f, hidden_probe = 1e-6f;
    ReflectionWeights unbounded, around;
    std::uint32_t smallest = 0;
    float least_volume = std::numeric_limits<float>::infinity();
    for (std::uint32_t i = 0; i < probes.size(); ++i) {
        const ReflectionProbe& probe = *probes[i];
        if (!probe.box) {
            add_weight(unbounded, i, (probe.visibility(position) + hidden_probe) * nearness(position - probe.position));
            continue;
        }
        const Vec3 depth = depth_in_box(probe, position);
        const Vec3 outside{std::min(depth.x, 0.0f), std::min(depth.y, 0.0f), std::min(depth.z, 0.0f)};
        if (outside != Vec3{}) {
            add_weight(around, i, (probe.visibility(position) + hidden_box) * nearness(outside));
        } else if (faded_volume(probe) < least_volume) {
            least_volume = faded_volume(probe);
            smallest = i;
        }
    }
    ReflectionWeights& blend = unbounded.count > 0 ? unbounded : around;
    if (std::isfinite(least_volume) || blend.count == 0) return {1, {smallest}, {1}};
    // What could not show is not worth a look into a cubemap.
    while (blend.weights[blend.count - 1] < 1e-6f * blend.weights[0]) --blend.count;
    scale_to_sum(blend, 1);
    return blend;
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
