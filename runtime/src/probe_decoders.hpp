#pragma once

// Weighted sums of probes, for each form in which they are stored.

#include "core/volume.hpp"
#include "corner_reaches.hpp"
#include "simd.hpp"

namespace libprobe::runtime {

/// The halves are a cell's low and high face along z.
using CornerWeights = std::array<float, 8>;

/// A weighted sum of probes.
struct LightSum {
    Float4 low = Float4(0.0f), middle = low, high = low;

    void add(const Float4& a, const Float4& b, const Float4& c, const Float4& weight) {
        low += a * weight;
        middle += b * weight;
        high += c * weight;
    }

    void store(RadianceSh& light, float scale) const {
        auto* floats = reinterpret_cast<float*>(&light);
        (low * scale).store_unaligned(floats);
        (middle * scale).store_unaligned(floats + 4);
        (high * scale).store_unaligned(floats + 8);
    }
};

template <class Probes>
void blend_one_by_one(const Probes& probes, std::size_t first, const CornerOffsets& offsets,
                      const CornerWeights& weights, RadianceSh& light) {
    LightSum sum;
    unrolled<8>([&](auto k) { probes.add(first + offsets[k], weights[k], sum); });
    sum.store(light, Probes::unit);
}

/// The types of a decoder that leaves out any band 2.
struct LinearBands {
    using Light = RadianceSh;
    using Sum = LightSum;
};

struct PackedWords : LinearBands {
    static constexpr float unit = pattern_unit;
    const std::uint32_t* probes;
    const Codebooks& codebooks;

    explicit PackedWords(const VolumeLight& light) : probes(light.words.data()), codebooks(*light.codebooks) {}

    void add(std::size_t index, float weight, LightSum& sum) const {
        // Four loads of a byte take fewer instructions than cutting up the word, which is little-endian.
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(probes + index);
        const auto row = [&](std::size_t book) {
            const PatternRow& chosen = codebooks.patterns[book][bytes[1 + book]];
            return Int4::load_aligned(reinterpret_cast<const std::int32_t*>(chosen.words.data()));
        };
        const Int4 pattern = row(0) + row(1) + row(2);
        sum.add(xsimd::to_float(pattern), xsimd::to_float(pattern << pattern_shifts[1]),
                xsimd::to_float(pattern << pattern_shifts[2]), Float4(weight * codebooks.brightness[bytes[0]]));
    }
};

struct PackedProbes : PackedWords {
    using PackedWords::PackedWords;

    void blend(std::size_t first, const CornerOffsets& offsets, const CornerWeights& weights, RadianceSh& light) const {
        blend_one_by_one(*this, first, offsets, weights, light);
    }
};

struct FloatProbes : LinearBands {
    static constexpr float unit = 1;
    const RadianceSh* probes;

    explicit FloatProbes(const VolumeLight& light) : probes(light.floats.data()) {}

    void blend(std::size_t first, const CornerOffsets& offsets, const CornerWeights& weights, RadianceSh& light) const {
        blend_one_by_one(*this, first, offsets, weights, light);
    }

    void add(std::size_t index, float weight, LightSum& sum) const {
        const auto* floats = reinterpret_cast<const float*>(probes + index);
        sum.add(Float4::load_unaligned(floats), Float4::load_unaligned(floats + 4), Float4::load_unaligned(floats + 8),
                Float4(weight));
    }
};

struct Band2Sum : LightSum {
    Band2 band2{};

    void store(ProbeLight& light, float scale) const {
        LightSum::store(light, scale);
        for (std::size_t i = 0; i < band2.size(); ++i) light.band2[i] = band2[i] * scale;
    }
};

/// Adds band 2 to each probe that a decoder sums.
template <class Linear>
struct AddsBand2 : Linear {
    using Light = ProbeLight;
    using Sum = Band2Sum;
    const VolumeLight& stored;

    explicit AddsBand2(const VolumeLight& light) : Linear(light), stored(light) {}

    void add(std::size_t index, float weight, Band2Sum& sum) const {
        Linear::add(index, weight, sum);
        add_band2(index, weight / Linear::unit, sum.band2);
    }

protected:
    void add_band2(std::size_t index, float weight, Band2& sum) const {
        Band2 own;
        if constexpr (std::is_same_v<Linear, FloatProbes>) {
            own = stored.band2_floats[index];
        } else {
            own = unpack_band2(stored.band2_words[index], this->codebooks.brightness_of(this->probes[index]));
        }
        unrolled<5>([&](auto i) { sum[i] += own[i] * weight; });
    }
};

/// A decoder for light that has band 2.
template <class Linear>
struct WithBand2 : AddsBand2<Linear> {
    using AddsBand2<Linear>::AddsBand2;

    void blend(std::size_t first, const CornerOffsets& offsets, const CornerWeights& weights, ProbeLight& light) const {
        Linear::blend(first, offsets, weights, light);
        Band2 sum{};
        unrolled<8>([&](auto k) { this->add_band2(first + offsets[k], weights[k], sum); });
        light.band2 = sum;
    }
};

#ifdef LIBPROBE_AVX2
/// Decodes a corner of the low face and the one above it at once.
struct PackedPairs : PackedWords {
    using PackedWords::PackedWords;

    LIBPROBE_AVX2 void blend(std::size_t first, const CornerOffsets& offsets, const CornerWeights& weights,
                             RadianceSh& light) const {
        blend_pairs(first, offsets, weights, light);
    }

protected:
    /// For each pair, its two corners' weights times their brightness, each across its half.
    struct PairScales {
        __m256 of[4];  // NOLINT(*-avoid-c-arrays): std::array would drop the vector type's attributes.
    };

    LIBPROBE_AVX2 PairScales blend_pairs(std::size_t first, const CornerOffsets& offsets, const CornerWeights& weights,
                                         RadianceSh& light) const {
        const __m256 all = _mm256_loadu2_m128(weights.data() + 4, weights.data());
        Sums sums{};
        const PairScales scales{{add_pair(first, first + offsets[4], _mm256_permute_ps(all, 0x00), sums),
                                 add_pair(first + offsets[1], first + offsets[5], _mm256_permute_ps(all, 0x55), sums),
                                 add_pair(first + offsets[2], first + offsets[6], _mm256_permute_ps(all, 0xaa), sums),
                                 add_pair(first + offsets[3], first + offsets[7], _mm256_permute_ps(all, 0xff), sums)}};
        auto* floats = reinterpret_cast<float*>(&light);
        _mm_storeu_ps(floats, halves_summed(sums.low) * unit);
        _mm_storeu_ps(floats + 4, halves_summed(sums.middle) * unit);
        _mm_storeu_ps(floats + 8, halves_summed(sums.high) * unit);
        return scales;
    }

    LIBPROBE_AVX2 static __m128 halves_summed(__m256 sum) {
        return _mm256_castps256_ps128(sum) + _mm256_extractf128_ps(sum, 1);
    }

private:
    struct Sums {
        __m256 low, middle, high;
    };

    LIBPROBE_AVX2 [[nodiscard]] __m128i pattern(std::uint32_t word) const {
        // Each byte comes out of the word as the offset of its row, with no further scaling.
        const auto row = [&](std::size_t book) {
            const auto* rows = reinterpret_cast<const char*>(codebooks.patterns[book].data());
            return reinterpret_cast<const __m128i*>(rows + (word >> (8 * book + 4) & 0xff0));
        };
        return _mm_add_epi32(_mm_add_epi32(*row(0), *row(1)), *row(2));
    }

    LIBPROBE_AVX2 __m256 add_pair(std::size_t low, std::size_t high, __m256 weights, Sums& sums) const {
        const std::uint32_t a = probes[low], b = probes[high];
        const __m256i both = _mm256_set_m128i(pattern(b), pattern(a));
        const __m256 scale = weights * _mm256_blend_ps(_mm256_broadcast_ss(&codebooks.brightness[a & 0xff]),
                                                       _mm256_broadcast_ss(&codebooks.brightness[b & 0xff]), 0xf0);
        sums.low = _mm256_fmadd_ps(_mm256_cvtepi32_ps(both), scale, sums.low);
        sums.middle =
            _mm256_fmadd_ps(_mm256_cvtepi32_ps(_mm256_slli_epi32(both, pattern_shifts[1])), scale, sums.middle);
        sums.high = _mm256_fmadd_ps(_mm256_cvtepi32_ps(_mm256_slli_epi32(both, pattern_shifts[2])), scale, sums.high);
        return scale;
    }
};

/// Band 2 shares each pair's scale with the lower bands.
struct PackedPairsWithBand2 : AddsBand2<PackedPairs> {
    using AddsBand2::AddsBand2;

    LIBPROBE_AVX2 void blend(std::size_t first, const CornerOffsets& offsets, const CornerWeights& weights,
                             ProbeLight& light) const {
        const PairScales scales = blend_pairs(first, offsets, weights, light);
        const __m256i shifts =
            _mm256_broadcastsi128_si256(_mm_setr_epi32(0, band2_bits, 2 * band2_bits, 3 * band2_bits));
        const auto* words = reinterpret_cast<const int*>(stored.band2_words.data() + first);
        __m256 first_four = _mm256_setzero_ps(), fifth = first_four;
#pragma GCC unroll 4
        for (std::size_t k = 0; k < 4; ++k) {
            const __m256i both = _mm256_blend_epi32(_mm256_set1_epi32(words[offsets[k]]),
                                                    _mm256_set1_epi32(words[offsets[k + 4]]), 0xf0);
            first_four = _mm256_fmadd_ps(top_field(_mm256_sllv_epi32(both, shifts)), scales.of[k], first_four);
            fifth = _mm256_fmadd_ps(top_field(_mm256_slli_epi32(both, 4 * band2_bits)), scales.of[k], fifth);
        }
        _mm_storeu_ps(light.band2.data(), halves_summed(first_four) * band2_unit);
        light.band2[4] = _mm_cvtss_f32(halves_summed(fifth)) * band2_unit;
    }

private:
    LIBPROBE_AVX2 static __m256 top_field(__m256i words) {
        return _mm256_cvtepi32_ps(_mm256_srai_epi32(words, 32 - band2_bits));
    }
};

template <class Sampler, class Where, class Light>
LIBPROBE_FLATTEN LIBPROBE_AVX2 void run_with_avx2(const Volume& volume, const Where& where, Light* light) {
    Sampler(volume).sample(where, light);
}
#endif

template <class Sampler, class Where, class Light>
LIBPROBE_FLATTEN void run_portably(const Volume& volume, const Where& where, Light* light) {
    Sampler(volume).sample(where, light);
}

/// Calls `Sampler<Probes>(volume).sample(where, light)`, with the fastest decoder for this processor. `Light` is
/// RadianceSh, or ProbeLight for a volume with band 2.
template <template <class> class Sampler, class Where, class Light>
void run_sampler(const Volume& volume, bool is_packed, const Where& where, Light* light) {
    constexpr bool is_linear = std::is_same_v<Light, RadianceSh>;
    if (!is_packed)
        return run_portably<Sampler<std::conditional_t<is_linear, FloatProbes, WithBand2<FloatProbes>>>>(volume, where,
                                                                                                         light);
#ifdef LIBPROBE_AVX2
    if (has_avx2())
        return run_with_avx2<Sampler<std::conditional_t<is_linear, PackedPairs, PackedPairsWithBand2>>>(volume, where,
                                                                                                        light);
#endif
    run_portably<Sampler<std::conditional_t<is_linear, PackedProbes, WithBand2<PackedProbes>>>>(volume, where, light);
}

}  // namespace libprobe::runtime
