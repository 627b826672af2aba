#include "core/packed_probe.hpp"

#include <bit>

namespace libprobe {

RadianceSh unpack_probe(std::uint32_t word, const Codebooks& codebooks) noexcept {
    const float brightness = codebooks.brightness_of(word);
    if (brightness == 0) return {};
    Coefficients coefficients{};
    for (std::size_t lane = 0; lane < 4; ++lane) {
        std::uint32_t sum = 0;
        for (std::size_t book = 0; book < Codebooks::count; ++book) {
            sum += codebooks.patterns[book][word >> (8 * book + 8) & 0xff].words[lane];
        }
        for (std::size_t field = 0; field < 3; ++field) {
            const auto fixed = static_cast<std::int32_t>(sum << pattern_shifts[field]);
            coefficients[4 * field + lane] = static_cast<float>(fixed) * pattern_unit * brightness;
        }
    }
    return std::bit_cast<RadianceSh>(coefficients);
}

}  // namespace libprobe
