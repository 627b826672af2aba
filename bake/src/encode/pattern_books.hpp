#pragma once

// The three codebooks of a 32-bit probe while they are being fitted and searched.

#include <Eigen/Core>

#include "core/packed_probe.hpp"

namespace libprobe::bake {

/// A probe over its brightness, with band 1 scaled by 2/3, so that distance between patterns is probe error.
using Pattern = Eigen::Matrix<float, 12, 1>;
using PatternBook = Eigen::Matrix<float, Codebooks::rows, 12>;
using PatternBooks = std::array<PatternBook, Codebooks::count>;
using PatternCode = std::array<std::uint8_t, Codebooks::count>;

[[nodiscard]] Pattern to_pattern(const RadianceSh& probe, float brightness);

/// The sum of the rows that `code` names.
[[nodiscard]] Pattern decode_pattern(const PatternBooks& books, const PatternCode& code);

/// Rounds `book` in place to what the fixed-point rows can hold, and returns those.
std::array<PatternRow, Codebooks::rows> round_book(PatternBook& book);

/// Finds rows whose sum is near a pattern, by a beam search: the nearest row of the first book is often not part of
/// the nearest sum.
class PatternSearch {
public:
    /// Keeps a reference to `books`.
    explicit PatternSearch(const PatternBooks& books);

    [[nodiscard]] PatternCode find(const Pattern& pattern, std::size_t beam_width) const;

    /// The row of one book that is nearest to `target`.
    [[nodiscard]] std::uint8_t nearest_row(std::size_t book, const Pattern& target) const;

    static constexpr std::size_t max_beam_width = 16;

private:
    using RowValues = Eigen::Matrix<float, Codebooks::rows, 1>;

    /// For each row, its squared distance from `target`.
    [[nodiscard]] RowValues distances(std::size_t book, const Pattern& target) const;

    const PatternBooks& books_;
    std::array<RowValues, Codebooks::count> squared_norms_;
};

}  // namespace libprobe::bake
