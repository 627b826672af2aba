#include "corner_reaches.hpp"

#include "simd.hpp"

namespace libprobe::runtime {
namespace {

// A lane holds one plane of one corner. Each field is masked in place and its coordinate scaled to match, which saves
// the shifts. Depths are in the unit of the offset's field, so that it needs no scaling at all.
constexpr std::int32_t x_field = 127 << 1, y_field = 127 << 8, z_field = 127 << 15, offset_field = -(1 << 22);
constexpr float depth_unit = 0x1p22f * ReachPlane::offset_steps;
constexpr float x_scale = depth_unit / (1 << 1), y_scale = depth_unit / (1 << 8), z_scale = depth_unit / (1 << 15);
constexpr float bias_scale = depth_unit * ReachPlane::normal_bias;

#ifdef LIBPROBE_AVX2
struct EightPlanes {
    __m256 x, y, z, bias;

    LIBPROBE_AVX2 static __m256 field(__m256i planes, std::int32_t mask) {
        return _mm256_cvtepi32_ps(_mm256_and_si256(planes, _mm256_set1_epi32(mask)));
    }

    LIBPROBE_AVX2 [[nodiscard]] __m256 lower(__m256 depth, __m256i planes) const {
        const __m256 level = _mm256_fmadd_ps(field(planes, z_field), z, field(planes, offset_field));
        const __m256 slope =
            _mm256_fmadd_ps(field(planes, x_field), x, _mm256_fmsub_ps(field(planes, y_field), y, bias));
        return _mm256_xor_ps(_mm256_min_ps(depth, level + slope), _mm256_castsi256_ps(_mm256_slli_epi32(planes, 31)));
    }
};

LIBPROBE_AVX2 inline __m256i two_reaches(const LeakData& leak, std::size_t low, std::size_t high) {
    return _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(&leak.reach(high)),
                               reinterpret_cast<const __m128i*>(&leak.reach(low)));
}

LIBPROBE_FLATTEN LIBPROBE_AVX2 void avx2_corner_reaches(const LeakData& leak, std::size_t first,
                                                        const CornerOffsets& offsets,
                                                        const std::array<float, 4>& fraction, float sharpness,
                                                        std::array<float, 8>& reaches) {
    const __m256 ux = _mm256_set1_ps(fraction[0]) - _mm256_setr_ps(0, 1, 0, 1, 0, 1, 0, 1);
    const __m256 uy = _mm256_set1_ps(fraction[1]) - _mm256_setr_ps(0, 0, 1, 1, 0, 0, 1, 1);
    const __m256 uz = _mm256_set1_ps(fraction[2]) - _mm256_setr_ps(0, 0, 0, 0, 1, 1, 1, 1);
    const EightPlanes planes{ux * x_scale, uy * y_scale, uz * z_scale, (ux + uy + uz) * bias_scale};

    const __m256i a = two_reaches(leak, first, first + offsets[4]);
    const __m256i b = two_reaches(leak, first + offsets[1], first + offsets[5]);
    const __m256i c = two_reaches(leak, first + offsets[2], first + offsets[6]);
    const __m256i d = two_reaches(leak, first + offsets[3], first + offsets[7]);
    const __m256i low_ac = _mm256_unpacklo_epi32(a, c), low_bd = _mm256_unpacklo_epi32(b, d);
    const __m256i high_ac = _mm256_unpackhi_epi32(a, c), high_bd = _mm256_unpackhi_epi32(b, d);
    __m256 depth = planes.lower(_mm256_set1_ps(1e30f), _mm256_unpacklo_epi32(low_ac, low_bd));
    depth = planes.lower(depth, _mm256_unpackhi_epi32(low_ac, low_bd));
    depth = planes.lower(depth, _mm256_unpacklo_epi32(high_ac, high_bd));
    depth = planes.lower(depth, _mm256_unpackhi_epi32(high_ac, high_bd));

    const __m256 unclamped = _mm256_fmadd_ps(depth, _mm256_set1_ps(sharpness / depth_unit), _mm256_set1_ps(0.5f));
    const __m256 ramp = _mm256_min_ps(_mm256_max_ps(unclamped, _mm256_setzero_ps()), _mm256_set1_ps(1));
    _mm256_storeu_ps(reaches.data(), ramp * ramp);
}
#endif

}  // namespace

LIBPROBE_FLATTEN void portable_corner_reaches(const LeakData& leak, std::size_t first, const CornerOffsets& offsets,
                                              const std::array<float, 4>& fraction, float sharpness,
                                              std::array<float, 8>& reaches) {
    const Float4 ux = fraction[0] - Float4{0, 1, 0, 1}, uy = fraction[1] - Float4{0, 0, 1, 1};
    const Float4 x = ux * x_scale, y = uy * y_scale;
    for (unsigned face = 0; face < 2; ++face) {
        const Float4 uz(fraction[2] - static_cast<float>(face)), z = uz * z_scale, bias = (ux + uy + uz) * bias_scale;
        const auto lower = [&](const Float4& depth, const Int4& planes) {
            const auto field = [&](std::int32_t mask) { return xsimd::to_float(planes & Int4(mask)); };
            const Float4 level = field(z_field) * z + field(offset_field);
            const Float4 slope = field(x_field) * x + (field(y_field) * y - bias);
            return xsimd::min(depth, level + slope) ^ std::bit_cast<Float4>(planes << 31);
        };
        const auto reach = [&](unsigned k) { return load4(leak.reach(first + offsets[4 * face + k]).planes); };
        const auto planes = transposed(reach(0), reach(1), reach(2), reach(3));
        const Float4 depth = lower(lower(lower(lower(Float4(1e30f), planes[0]), planes[1]), planes[2]), planes[3]);
        const Float4 unclamped = depth * (sharpness / depth_unit) + 0.5f;
        const Float4 ramp = xsimd::min(xsimd::max(unclamped, Float4(0.0f)), Float4(1.0f));
        (ramp * ramp).store_unaligned(&reaches[4 * face]);
    }
}

CornerReachKernel fastest_corner_reaches() noexcept {
#ifdef LIBPROBE_AVX2
    if (has_avx2()) return avx2_corner_reaches;
#endif
    return portable_corner_reaches;
}

}  // namespace libprobe::runtime
