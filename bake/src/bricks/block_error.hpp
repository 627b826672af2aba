#pragma once

#include <span>

#include "bricks/validation_probes.hpp"
#include "gather/estimate.hpp"

namespace libprobe::bake {

/// What the validation probes in one block of space say of it.
struct BlockError {
    /// RMS, where things stand. Or a third of that elsewhere, if it is more.
    float error = 0;
    float gain = 0;  ///< Of a brick here: cubic metres that matter, times their squared error.
    Vec3 worst;
};

/// Less room than this is a sliver, in cubic metres: about what one character takes up. Its error counts by its share.
inline constexpr float least_room = 2;

/// `room` is the least volume that the error is spread over. `probe_error` is that of the probes that are interpolated,
/// whose noise no finer brick would mend. The misses count from `significance` standard deviations over what noise
/// gives.
[[nodiscard]] BlockError block_error(std::span<const ValidationProbe> probes, float room, const ErrorScale& scale,
                                     float probe_error, float significance);

}  // namespace libprobe::bake
