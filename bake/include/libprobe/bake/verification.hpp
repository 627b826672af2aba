#pragma once

// How far a bake is from fresh, independent paths at random points. docs/leaks.md and docs/lightmaps.md have the
// method.

#include <cstddef>
#include <optional>
#include <vector>

#include "libprobe/types.hpp"

namespace libprobe::bake {

struct Discrepancy {
    Vec3 position;
    float error = 0;
    float reference = 0, answer = 0;  ///< Luminance of the irradiance in lux, averaged over all normals.
};

/// Errors are probe_error(), over the points that have light.
struct Verification {
    std::size_t points = 0;
    float median = 0, p90 = 0, p95 = 0;
    float reference_noise = 0;       ///< The median of the references' own.
    std::vector<Discrepancy> worst;  ///< Up to 5, the worst first.
    /// Left out, because so little light gets there that the reference itself is more than 10% noise.
    std::size_t noisy_points = 0;

    /// Where the truth is black, as in a sealed room, an error has nothing to be relative to, and any answer is a leak.
    std::size_t black_points = 0;
    float black_p95_lux = 0;
};

/// Points at which the light is plainly wrong, and the worst of them, worst first.
struct Blemishes {
    std::size_t count = 0;
    std::vector<Discrepancy> worst;
};

/// Errors are the length of the difference in RGB over that of the irradiance, or of `faint_lux` if that is more.
struct LightmapVerification {
    Verification open;     ///< Anywhere that a player sees.
    Verification creases;  ///< Within a centimetre of where two surfaces meet, which is finer than a texel.
    /// Over 3 times the most that is true within a texel or two, and under a fifth of the least. So blur is neither.
    Blemishes leaks, black_lines;
    float faint_lux = 0;  ///< A difference of less is no blemish.
};

/// The RMS over twelve normals of the difference from the irradiance itself, with no band cut off, relative to its
/// mean.
struct IrradianceVerification {
    Verification without_band2;              ///< With ZH3.
    std::optional<Verification> with_band2;  ///< If the bake has it.
};

struct Verified {
    Verification standing;  ///< At standing height. The others are over all free space in the volumes.
    Verification as_baked;
    std::optional<Verification> unguarded;  ///< As a bake with no leak guard would answer.
    std::optional<LightmapVerification> lightmaps;
    IrradianceVerification irradiance;  ///< At the points of `standing`, or where there is no floor of `as_baked`.
};

}  // namespace libprobe::bake
