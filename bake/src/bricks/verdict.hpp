#pragma once

#include <span>

#include "bricks/witnesses.hpp"

namespace libprobe::bake {

/// What errors are measured against.
struct ErrorScale {
    float darkest_lux = 0;  ///< Dimmer light is judged as if it were this bright.
    float bright_lux = 0;   ///< Of the level's bright places.
    float probe_error = 0;  ///< Of the probes that are interpolated.
};

/// For Witness::miss.
[[nodiscard]] float squared_miss(const Witness& witness, const RadianceSh& interpolated, const ErrorScale& scale);

/// What the witnesses in one block of space say of it.
struct Verdict {
    /// RMS, where things stand. Or a third of that elsewhere, if it is more.
    float error = 0;
    float gain = 0;  ///< Of a brick here: cubic metres that matter, times their squared error.
    Vec3 worst;
};

/// `volume` is that of the block, in cubic metres.
[[nodiscard]] Verdict judge(std::span<const Witness> witnesses, float volume, const ErrorScale& scale);

}  // namespace libprobe::bake
