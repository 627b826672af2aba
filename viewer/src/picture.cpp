#include "picture.hpp"

#include <algorithm>

namespace libprobe::viewer {

std::optional<float> metered_exposure(std::span<const Rgb> pixels) {
    // The brightest channel counts, not the luminance, or a deep blue wall would be exposed until it clips.
    std::vector<float> stops;
    for (const Rgb& pixel : pixels) {
        const float peak = std::max({pixel.r, pixel.g, pixel.b});
        if (peak > 0 && std::isfinite(peak)) stops.push_back(std::log2(peak));
    }
    if (stops.size() <= pixels.size() / 100) return std::nullopt;
    std::ranges::sort(stops);

    // Bring the middle of the picture to middle grey, unless that burns out more than a tenth of it.
    constexpr float middle_grey = 0.36f, white = 1.8f;
    const std::size_t low = stops.size() * 3 / 10, high = stops.size() * 9 / 10;
    float mean = 0;
    for (std::size_t i = low; i <= high; ++i) mean += stops[i] / (high - low + 1);
    return std::min(std::log2(middle_grey) - mean, std::log2(white) - stops[high]);
}

}  // namespace libprobe::viewer
