#pragma once

#include "libprobe/lightmaps.hpp"
#include "verify/verify.hpp"

namespace libprobe::bake {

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

/// Compares `lightmaps` with independent paths, at `options.count` points of each kind.
[[nodiscard]] LightmapVerification verify_lightmaps(const World& world, const Lightmaps& lightmaps,
                                                    const ReferenceOptions& options, Scheduler& scheduler);

}  // namespace libprobe::bake
