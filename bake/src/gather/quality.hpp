#pragma once

#include <cstdint>

namespace libprobe::bake {

/// When a site stops.
struct Quality {
    float error = 0;  ///< Stop below this estimated probe_error(). 0 spends all of `max_samples`.
    std::uint32_t max_samples = 0;
    /// If set, a site that needs more samples than this settles for a larger error: see at_one_price().
    float knee = 0;
};

}  // namespace libprobe::bake
