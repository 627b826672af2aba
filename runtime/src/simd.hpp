#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <xsimd/xsimd.hpp>

#include "core/inlining.hpp"
#include "core/prefetch.hpp"

// For code in intrinsics, because xsimd offers AVX2 only to a file that is compiled for it as a whole.
#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>
#define LIBPROBE_AVX2 [[gnu::target("avx2,fma")]]
#endif

namespace libprobe::runtime {

#ifdef LIBPROBE_AVX2
inline bool has_avx2() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}
#endif

// Vectors of four floats, which every x86-64 and ARM64 processor has. A probe is three of them.
#if XSIMD_WITH_NEON64
using SimdArch = xsimd::neon64;
#elif XSIMD_WITH_SSE2
using SimdArch = xsimd::sse2;
#else
using SimdArch = xsimd::default_arch;
#endif

using Float4 = xsimd::batch<float, SimdArch>;
using Int4 = xsimd::batch<std::int32_t, SimdArch>;
static_assert(Float4::size == 4);

inline Float4 load4(const std::array<float, 4>& values) {
    return Float4::load_unaligned(values.data());
}

inline Int4 load4(const std::array<std::uint32_t, 4>& words) {
    return Int4::load_unaligned(reinterpret_cast<const std::int32_t*>(words.data()));
}

/// A maximum that turns NaN into `b` on every processor.
inline Float4 at_least(const Float4& a, const Float4& b) {
    return xsimd::select(a > b, a, b);
}

/// The sum of the four lanes, in each of them.
inline Float4 sum_lanes(const Float4& v) {
    const Float4 pairs = xsimd::zip_lo(v, v) + xsimd::zip_hi(v, v);
    return xsimd::zip_lo(pairs, pairs) + xsimd::zip_hi(pairs, pairs);
}

/// Lanes 0 to 3 are those of `low`, and 4 to 7 those of `high`. xsimd's own shuffle differs from version to version.
template <int... lanes>
Float4 shuffled(const Float4& low, const Float4& high) {
#if defined(__clang__) || __GNUC__ >= 12
    return __builtin_shufflevector(low.data, high.data, lanes...);
#else
    return {(lanes < 4 ? low : high).get(lanes % 4)...};
#endif
}

template <int... lanes>
Float4 shuffled(const Float4& v) {
    return shuffled<lanes...>(v, v);
}

inline float least_lane(const Float4& v) {
    const Float4 pairs = xsimd::min(xsimd::zip_lo(v, v), xsimd::zip_hi(v, v));
    return xsimd::min(xsimd::zip_lo(pairs, pairs), xsimd::zip_hi(pairs, pairs)).get(0);
}

/// Bit i is set if lane i of `a` is below that of `b`.
inline unsigned lanes_below(const Float4& a, const Float4& b) {
#if XSIMD_WITH_SSE2
    return static_cast<unsigned>(_mm_movemask_ps(a < b));
#else
    return static_cast<unsigned>(sum_lanes(xsimd::select(a < b, Float4{1, 2, 4, 8}, Float4(0.0f))).get(0));
#endif
}

inline std::array<Int4, 4> transposed(const Int4& a, const Int4& b, const Int4& c, const Int4& d) {
    const Int4 low_ac = xsimd::zip_lo(a, c), low_bd = xsimd::zip_lo(b, d);
    const Int4 high_ac = xsimd::zip_hi(a, c), high_bd = xsimd::zip_hi(b, d);
    return {xsimd::zip_lo(low_ac, low_bd), xsimd::zip_hi(low_ac, low_bd), xsimd::zip_lo(high_ac, high_bd),
            xsimd::zip_hi(high_ac, high_bd)};
}

/// Calls `body(i)` for each i below `count`, as a constant.
template <unsigned count, class Body>
void unrolled(const Body& body) {
    [&]<unsigned... i>(std::integer_sequence<unsigned, i...>) {
        (body(std::integral_constant<unsigned, i>{}), ...);
    }
    (std::make_integer_sequence<unsigned, count>{});
}

}  // namespace libprobe::runtime
