#pragma once

// The 32-bit probe. Its low byte picks a brightness, and each other byte picks a row from one of three codebooks. The
// sum of the rows is the probe's pattern: its colour and direction, at a brightness of about 1.

#include <array>
#include <cstdint>

#include "libprobe/sh.hpp"

namespace libprobe {

/// The 12 floats of a RadianceSh, in its order.
using Coefficients = std::array<float, 12>;

/// Twelve signed fixed-point numbers in [-2, 2). Word j holds coefficient j in its top 11 bits, j + 4 in the next 11
/// and j + 8 in the low 10. Rows add as plain integers, so summing three of them takes two vector additions.
struct alignas(16) PatternRow {
    std::array<std::uint32_t, 4> words{};

    bool operator==(const PatternRow&) const = default;
};

/// The left shift that brings each field to the top of a word, where it is read as a signed integer. The fields below
/// it stay in as a fraction, which is worth less than half a step.
inline constexpr std::array<int, 3> pattern_shifts{0, 11, 22};
inline constexpr float pattern_unit = 0x1p-30f;

/// The tables of one volume: 13 KiB.
struct Codebooks {
    static constexpr std::size_t count = 3, rows = 256;
    /// Leaves a query room to sum patterns before it applies their unit.
    static constexpr float max_brightness = 1e28f;

    std::array<float, 256> brightness{};  ///< The first is 0, so that black stays black.
    std::array<std::array<PatternRow, rows>, count> patterns{};

    [[nodiscard]] float brightness_of(std::uint32_t word) const noexcept { return brightness[word & 0xff]; }
};

[[nodiscard]] RadianceSh unpack_probe(std::uint32_t word, const Codebooks& codebooks) noexcept;

}  // namespace libprobe
