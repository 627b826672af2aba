#pragma once

// The steps of a query that follow once its cell is known, in a dense grid or in a brick.

#include <numeric>

#include "probe_decoders.hpp"

namespace libprobe::runtime {

struct CellQuery {
    alignas(16) CornerWeights weights, reaches;
    alignas(16) std::array<float, 4> fraction;
    std::size_t first;

    /// Gives it trilinear weights.
    void start(const Float4& fractions) {
        fractions.store_aligned(fraction.data());
        const auto& [x, y, z, unused] = fraction;
        const Float4 face = xsimd::abs(Float4{1, 0, 1, 0} - x) * xsimd::abs(Float4{1, 1, 0, 0} - y), high = face * z;
        set_weights(face - high, high);
    }

    /// Weights the corners by their reach. False, with the weights left trilinear, if extra probes take part.
    bool apply_reaches(const LeakData& leak) {
        const Float4 low_reach = Float4::load_aligned(reaches.data());
        const Float4 high_reach = Float4::load_aligned(reaches.data() + 4);
        const Float4 low = Float4::load_aligned(weights.data());
        const Float4 high = Float4::load_aligned(weights.data() + 4);
        const Float4 total = sum_lanes(low * low_reach + high * high_reach);
        const auto flag = static_cast<float>(leak.slots[first] & LeakData::has_extras);
        const float threshold = flag * (LeakData::extras_threshold / LeakData::has_extras);
        if (xsimd::any(total < threshold)) [[unlikely]]
            return false;
        const Float4 shortfall = xsimd::max(LeakData::least_weight - total, Float4(0.0f));
        const Float4 scale = 1.0f / xsimd::max(total, Float4(LeakData::least_weight));
        set_weights(low * (low_reach + shortfall) * scale, high * (high_reach + shortfall) * scale);
        return true;
    }

    /// For a query whose apply_reaches() was false.
    template <class Probes>
    [[gnu::noinline]] void blend_with_extras(const VolumeLayout& layout, const Probes& probes, float sharpness,
                                             typename Probes::Light& light) const {
        const CellPoint point{.fraction{fraction[0], fraction[1], fraction[2]}};
        float total = std::inner_product(weights.begin(), weights.end(), reaches.begin(), 0.0f);
        const float share = 1 - total / LeakData::extras_threshold;
        typename Probes::Sum sum;
        layout.leak->for_each_extra(layout.lattice, first, [&](std::size_t extra, unsigned k) {
            const float weight =
                share * weights[k] * layout.leak->extras[extra].reach.at(point.from_corner(k), sharpness);
            probes.add(layout.grid.size() + extra, weight, sum);
            total += weight;
        });
        const float shortfall = std::max(0.0f, LeakData::least_weight - total);
        for (unsigned k = 0; k < 8; ++k)
            probes.add(layout.lattice.corner(first, k), weights[k] * (reaches[k] + shortfall), sum);
        sum.store(light, Probes::unit / (total + shortfall));
    }

private:
    void set_weights(const Float4& low, const Float4& high) {
        low.store_aligned(weights.data());
        high.store_aligned(weights.data() + 4);
    }
};

/// Calls `visit(i)` for each bit i that is set.
template <class Visit>
void for_each_bit(std::uint64_t bits, const Visit& visit) {
    for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

}  // namespace libprobe::runtime
