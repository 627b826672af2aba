#pragma once

// Owen-scrambled Sobol points, padded to any number of dimensions by shuffling the index for each pair
// (Burley, "Practical Hash-based Owen Scrambling", JCGT 2020).

#include <array>
#include <cstdint>

#include "math/linear_algebra.hpp"

namespace libprobe::bake {

/// Folds `value` into `seed` with SplitMix64's finalizer.
constexpr std::uint64_t mix_seed(std::uint64_t seed, std::uint64_t value) {
    std::uint64_t x = seed + 0x9e3779b97f4a7c15 * (value + 1);
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

/// In [0, 1), from the top bits of a hash.
constexpr float unit_float(std::uint64_t hash) {
    return static_cast<float>(hash >> 40) * 0x1p-24f;
}

/// The random numbers of one path. Paths with one `sequence` and indices 0 to 2^k - 1 are stratified together in each
/// pair of numbers; different sequences are independent.
class Sampler {
public:
    Sampler(std::uint64_t sequence, std::uint32_t index) : sequence_(sequence), reversed_index_(reverse_bits(index)) {}

    /// In [0, 1)^2.
    Vector2 next_2d() {
        const std::uint64_t seed = mix_seed(sequence_, dimension_++);
        const std::uint32_t index = shuffled_index(seed);
        return {to_unit(scramble(index, seed >> 32)), to_unit(scramble(pascal_matrix(index), seed >> 16))};
    }

    /// In [0, 1).
    float next_1d() {
        const std::uint64_t seed = mix_seed(sequence_, dimension_++);
        return to_unit(scramble(shuffled_index(seed), seed >> 32));
    }

    /// Jumps to the numbers reserved for one use, so that paths which drew different amounts before stay stratified.
    void seek(std::uint32_t dimension) { dimension_ = dimension; }

    /// The numbers of a path that branches off this one. Branches with one `key` are stratified together.
    [[nodiscard]] Sampler branch(std::uint32_t key) const {
        return {mix_seed(~sequence_, key), reverse_bits(reversed_index_)};
    }

    /// The numbers of the path whose index is `steps` higher.
    [[nodiscard]] Sampler later_path(std::uint32_t steps) const {
        return {sequence_, reverse_bits(reversed_index_) + steps};
    }

private:
    static constexpr std::uint32_t reverse_bits(std::uint32_t x) {
        x = x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24;  // Compilers make one instruction of this.
        x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
        x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
        return (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    }

    /// A permutation in which each bit depends only on those below it: an Owen scramble of the reversed number.
    /// The constants are Vegdahl's ("Building a Better LK Hash", 2021).
    static constexpr std::uint32_t scramble(std::uint32_t x, std::uint32_t seed) {
        x ^= x * 0x3d20adea;
        x += seed;
        x *= (seed >> 16) | 1;
        x ^= x * 0x05526c56;
        return x ^ (x * 0x53a22864);
    }

    /// Sobol's second generator matrix is Pascal's triangle modulo 2, a Kronecker power that takes five steps to apply.
    static constexpr std::uint32_t pascal_matrix(std::uint32_t x) {
        x ^= x >> 16;
        x ^= x >> 8 & 0x00ff00ff;
        x ^= x >> 4 & 0x0f0f0f0f;
        x ^= x >> 2 & 0x33333333;
        return x ^ (x >> 1 & 0x55555555);
    }

    static constexpr float to_unit(std::uint32_t reversed) {
        return static_cast<float>(reverse_bits(reversed) >> 8) * 0x1p-24f;
    }

    [[nodiscard]] std::uint32_t shuffled_index(std::uint64_t seed) const {
        return reverse_bits(scramble(reversed_index_, seed));
    }

    std::uint64_t sequence_;
    std::uint32_t reversed_index_;
    std::uint32_t dimension_ = 0;
};

}  // namespace libprobe::bake
