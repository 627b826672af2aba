#pragma once

#include <vector>

#include "io/files.hpp"
#include "math/linear_algebra.hpp"

namespace libprobe::bake {

/// An isotropic BRDF as MERL stores it (Matusik et al., "A Data-Driven Reflectance Model", 2003): by the angle of the
/// half vector from the normal, and the two angles of the light about the half vector.
class MerlTable {
public:
    static constexpr std::size_t half_bins = 90, difference_bins = 90, turn_bins = 180;
    static constexpr std::size_t entries = half_bins * difference_bins * turn_bins;
    static constexpr std::size_t file_bytes = 3 * sizeof(std::int32_t) + 3 * entries * sizeof(double);

    /// Throws Error with the reason alone.
    explicit MerlTable(ByteView file);

    /// The bins of the half vector are narrow near the normal, where a highlight is. Its angle is bin^2 / 90 degrees.
    [[nodiscard]] static float half_angle(float bin) { return bin * bin * (pi / 2 / (half_bins * half_bins)); }
    [[nodiscard]] static std::size_t half_bin(const Vector3& half);

    /// Per steradian, for unit vectors above the surface, whose normal is +Z.
    [[nodiscard]] Color at(const Vector3& wo, const Vector3& wi) const;
    [[nodiscard]] const std::vector<Rgb>& values() const { return values_; }

private:
    std::vector<Rgb> values_;
};

}  // namespace libprobe::bake
