#pragma once

#include <array>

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

/// A box that is turned about its centre.
struct TurnedBox {
    Vec3 center;
    Vec3 size;  ///< Metres from face to face, along its own axes.
    /// From its own axes to the world's, as in glTF: a unit quaternion x, y, z, w.
    std::array<float, 4> rotation{0, 0, 0, 1};

    bool operator==(const TurnedBox&) const = default;
};

}  // namespace libprobe
