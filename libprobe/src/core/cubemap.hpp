#pragma once

// Cubemap addressing as OpenGL, Vulkan, Direct3D and KTX define it, so that texels go to a GPU as they are and a
// world-space direction looks them up. Faces run +X, -X, +Y, -Y, +Z, -Z, and each is stored in rows of increasing t.

#include <algorithm>

#include <cmath>
#include <cstddef>

#include "libprobe/vector_math.hpp"

namespace libprobe {

inline constexpr int cube_faces = 6;

/// A point of the cube from -1 to 1.
struct CubePoint {
    int face = 0;
    float s = 0, t = 0;  ///< From -1 to 1.
};

struct CubeTexel {
    int face = 0, x = 0, y = 0;

    bool operator==(const CubeTexel&) const = default;
};

/// Not of unit length: its largest component is 1 or -1.
constexpr Vec3 cube_direction(const CubePoint& p) {
    const float sign = p.face % 2 == 0 ? 1.0f : -1.0f;
    if (p.face < 2) return {sign, -p.t, -sign * p.s};
    if (p.face < 4) return {p.s, sign, sign * p.t};
    return {sign * p.s, -p.t, sign};
}

/// `d` has any length. One that is zero or not finite gives some valid point.
inline CubePoint cube_point(const Vec3& d) {
    const auto project = [](int face, float s, float t, float depth) {
        const auto onto_face = [&](float value) { return value / depth > -1 ? std::min(value / depth, 1.0f) : -1.0f; };
        return CubePoint{face, onto_face(s), onto_face(t)};
    };
    const float x = std::abs(d.x), y = std::abs(d.y), z = std::abs(d.z);
    if (x >= y && x >= z) return d.x > 0 ? project(0, -d.z, -d.y, x) : project(1, d.z, -d.y, x);
    if (y >= z) return d.y > 0 ? project(2, d.x, d.z, y) : project(3, d.x, -d.z, y);
    return d.z > 0 ? project(4, d.x, -d.y, z) : project(5, -d.x, -d.y, z);
}

/// The texels of one mip level.
struct CubeGrid {
    static constexpr std::size_t no_texel = ~std::size_t{0};

    int size = 1;  ///< Texels along the edge of a face.

    [[nodiscard]] constexpr std::size_t texels() const { return static_cast<std::size_t>(cube_faces) * size * size; }

    [[nodiscard]] constexpr std::size_t index(const CubeTexel& texel) const {
        return (static_cast<std::size_t>(texel.face) * size + texel.y) * size + texel.x;
    }

    [[nodiscard]] constexpr CubeTexel texel(std::size_t index) const {
        const int row = static_cast<int>(index / size);
        return {row / size, static_cast<int>(index % size), row % size};
    }

    /// The point at (u, v), each from 0 to 1, within a texel.
    [[nodiscard]] constexpr CubePoint point(const CubeTexel& texel, float u = 0.5f, float v = 0.5f) const {
        const float width = 2 / static_cast<float>(size);
        return {texel.face, (static_cast<float>(texel.x) + u) * width - 1,
                (static_cast<float>(texel.y) + v) * width - 1};
    }

    /// Of unit length.
    [[nodiscard]] Vec3 direction(const CubeTexel& texel, float u = 0.5f, float v = 0.5f) const {
        const Vec3 d = cube_direction(point(texel, u, v));
        return d * (1 / length(d));
    }

    /// In steradians, by the midpoint rule: within 0.8% at a size of 8, and 4 times closer with each doubling.
    [[nodiscard]] float solid_angle(const CubeTexel& texel) const {
        const CubePoint p = point(texel);
        const float squared = 1 + p.s * p.s + p.t * p.t;
        return 4 / (static_cast<float>(size * size) * squared * std::sqrt(squared));
    }

    /// The index of a texel whose coordinates may have left their face, by up to `size`: they carry on over the next
    /// face as if the cube were unfolded. Diagonally beyond a corner there is no_texel.
    [[nodiscard]] std::size_t wrapped_index(int face, int x, int y) const {
        return x >= 0 && x < size && y >= 0 && y < size ? index({face, x, y}) : folded_index(face, x, y);
    }

    /// Bilinear filtering across faces, as GL_TEXTURE_CUBE_MAP_SEAMLESS does it. `fetch` turns an index into an Rgb.
    template <class Fetch>
    [[nodiscard]] Rgb sample(const CubePoint& p, const Fetch& fetch) const {
        // Shifted by one texel, so that truncation rounds down.
        const float half = static_cast<float>(size) / 2, x = (p.s + 1) * half + 0.5f, y = (p.t + 1) * half + 0.5f;
        const int right = static_cast<int>(x), bottom = static_cast<int>(y);
        const float fx = x - static_cast<float>(right), fy = y - static_cast<float>(bottom);
        Rgb weighted, sum;
        float missing = 0;
        for (int corner = 0; corner < 4; ++corner) {
            const float weight = (corner % 2 == 1 ? fx : 1 - fx) * (corner / 2 == 1 ? fy : 1 - fy);
            const std::size_t texel = wrapped_index(p.face, right - 1 + corner % 2, bottom - 1 + corner / 2);
            if (texel != no_texel) {
                const Rgb value = fetch(texel);
                weighted = weighted + value * weight;
                sum = sum + value;
            } else {
                missing = weight;
            }
        }
        // Three texels meet at a corner of the cube, and their mean stands in for the fourth.
        return weighted + sum * (missing / 3);
    }

private:
    [[nodiscard]] std::size_t folded_index(int face, int x, int y) const;
};

}  // namespace libprobe
