#pragma once

#include <bit>

#include "gather/estimate.hpp"

namespace libprobe::bake {

/// The change of the irradiance with the normal's x, y and z, in lux.
using Slopes = std::array<Rgb, 3>;

/// One part of a texel's light from one source.
struct TexelEstimate {
    Rgb lux;
    float variance = 0;  ///< Of that, summed over the channels.
};

/// The same in half the bytes, for memory and for the checkpoint. Each number keeps a float's exponent. Rounding leaves
/// the light within 0.05%, and the variance within 12%.
class PackedEstimate {
public:
    PackedEstimate() = default;
    explicit PackedEstimate(const TexelEstimate& estimate)
        : bits_(top_bits(estimate.lux.r, lux_bits) | top_bits(estimate.lux.g, lux_bits) << lux_bits |
                top_bits(estimate.lux.b, lux_bits) << 2 * lux_bits |
                top_bits(estimate.variance, variance_bits) << 3 * lux_bits) {}

    [[nodiscard]] TexelEstimate unpacked() const {
        return {{number(0, lux_bits), number(lux_bits, lux_bits), number(2 * lux_bits, lux_bits)},
                number(3 * lux_bits, variance_bits)};
    }

private:
    static constexpr int lux_bits = 18, variance_bits = 10;

    /// Those after the sign.
    static std::uint64_t top_bits(float value, int count) {
        return (std::bit_cast<std::uint32_t>(value > 0 ? std::min(value, 1e38f) : 0) + (1U << (30 - count))) >>
               (31 - count);
    }
    [[nodiscard]] float number(int shift, int count) const {
        return std::bit_cast<float>(static_cast<std::uint32_t>(bits_ >> shift & ((1U << count) - 1)) << (31 - count));
    }

    std::uint64_t bits_ = 0;
};

/// Something for each texel and each source.
template <class T>
class TexelTable {
public:
    TexelTable(std::size_t texels, std::uint32_t sources) : items_(texels * sources), sources_(sources) {}

    [[nodiscard]] bool empty() const { return items_.empty(); }
    [[nodiscard]] T& operator()(std::size_t texel, std::uint32_t source) { return items_[texel * sources_ + source]; }
    [[nodiscard]] const T& operator()(std::size_t texel, std::uint32_t source) const {
        return items_[texel * sources_ + source];
    }

private:
    std::vector<T> items_;
    std::uint32_t sources_;
};

/// The light of all texels, at one step of their gather.
template <class Estimate>
struct TexelLights {
    TexelLights(std::size_t texels, std::uint32_t sources, bool is_directional)
        : estimates(texels, sources), slopes(is_directional ? texels : 0, sources) {}

    TexelTable<ByPart<Estimate>> estimates;
    TexelTable<ByPart<Slopes>> slopes;  ///< Empty unless it is directional.
};

/// What a filter gives for one texel.
struct FilteredTexel {
    BySource<ByPart<TexelEstimate>> estimates;
    BySource<ByPart<Slopes>> slopes;

    /// What stands behind them.
    struct Support {
        ByPart<float> samples{};         ///< The mean count of the texels that it is made of.
        ByPart<float> pooled_samples{};  ///< What they are worth together.
        std::uint64_t blocked = 0;  ///< A bit for each of its first neighbours that a wall hides, which saves the rays.
    } support;
};

}  // namespace libprobe::bake
