#pragma once

#include "libprobe/version.h"

namespace libprobe {

/// A point or direction in glTF's frame: right-handed, +Y up, metres.
struct Vec3 {
    float x = 0, y = 0, z = 0;

    /// `axis` is 0, 1 or 2.
    constexpr float operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
    constexpr float& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    bool operator==(const Vec3&) const = default;
};

/// Linear Rec. 709. The unit is that of the quantity it holds.
struct Rgb {
    float r = 0, g = 0, b = 0;

    bool operator==(const Rgb&) const = default;
};

/// An axis-aligned box, with both ends included.
struct Box {
    Vec3 min, max;

    bool operator==(const Box&) const = default;
};

}  // namespace libprobe
