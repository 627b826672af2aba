#pragma once

#include "lightmaps/canvas.hpp"

namespace libprobe::bake {

struct EncodedPage {
    LightmapPage page;
    /// The sum of the squared relative errors of the largest level's texels above `darkest_lux`, and their number.
    double squared_error = 0, texels = 0;
};

[[nodiscard]] EncodedPage encode_page(Canvas canvas, const LightmapSettings& settings, float darkest_lux,
                                      Scheduler& scheduler);

}  // namespace libprobe::bake
