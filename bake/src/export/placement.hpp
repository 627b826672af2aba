#pragma once

// Boxes and directions as engines place them: by a rotation about a centre.

#include "core/reflection_probe.hpp"
#include "core/turned_box.hpp"

namespace libprobe::bake {

/// Turns -Z, along which a lamp shines and a camera looks, to `direction`, with no roll.
[[nodiscard]] inline Quaternion aimed_along(const Vec3& direction) {
    const float half_yaw = std::atan2(-direction.x, -direction.z) / 2;
    const float half_pitch = std::atan2(direction.y, std::hypot(direction.x, direction.z)) / 2;
    const float sy = std::sin(half_yaw), cy = std::cos(half_yaw), sp = std::sin(half_pitch), cp = std::cos(half_pitch);
    return {cy * sp, sy * cp, -sy * sp, cy * cp};
}

/// With `margin` metres added beyond each face.
[[nodiscard]] inline TurnedBox grown(TurnedBox box, float margin) {
    box.size = box.size + Vec3{2, 2, 2} * margin;
    return box;
}

[[nodiscard]] inline TurnedBox unturned(const Box& box) {
    return {(box.min + box.max) * 0.5f, box.max - box.min};
}

/// `probe` has a box.
[[nodiscard]] inline TurnedBox room_of(const ReflectionProbe& probe) {
    return probe.turned_box.value_or(unturned(*probe.box));
}

}  // namespace libprobe::bake
