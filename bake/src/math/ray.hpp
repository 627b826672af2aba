#pragma once

#include <cstdint>

#include "math/linear_algebra.hpp"

namespace libprobe::bake {

struct Ray {
    Vector3 origin;
    Vector3 direction;  ///< Of unit length.
    float length = infinity;
};

struct TriangleId {
    std::uint32_t instance = 0, triangle = 0;
};

struct Hit {
    TriangleId id;
    float distance = 0;
    float u = 0, v = 0;      ///< The weights of the triangle's second and third corners.
    Vector3 normal;          ///< Of the triangle's front, in world space, of unit length.
    bool is_backed = false;  ///< The ray also met the back of another face there. It does not always notice one.
};

}  // namespace libprobe::bake
