#pragma once

#include "core/light_groups.hpp"
#include "lightmaps/canvas.hpp"

namespace libprobe::bake {

struct EncodedPage {
    LightmapPage page;
    /// The sum of the squared relative errors of the largest level's texels above `darkest_lux`, and their number.
    double squared_error = 0, texels = 0;
};

[[nodiscard]] EncodedPage encode_page(Canvas canvas, const LightmapSettings& settings, float darkest_lux,
                                      Scheduler& scheduler);

/// The texels of each level of an RGB9E5 page that are not black. A layer is added only where there are any. Returns
/// their bytes.
std::size_t add_page_layers(const LightmapPage& page, std::uint32_t source, std::vector<Layers>& levels);

/// For LightmapPage::occlusion, from a canvas of four values.
[[nodiscard]] std::vector<std::vector<std::uint32_t>> encode_occlusion(Canvas canvas, std::uint32_t mips);

/// The largest level, in lux.
[[nodiscard]] std::vector<Rgb> decode_page(const LightmapPage& page);

}  // namespace libprobe::bake
