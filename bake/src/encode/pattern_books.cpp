#include "encode/pattern_books.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace libprobe::bake {
namespace {

constexpr float band_weight(int coefficient) {
    return coefficient < 3 ? 1 : 2.0f / 3;
}

/// A sum of rows wraps around at 2. Real light stays within sqrt(3), which leaves room for the error of the search.
constexpr float max_coefficient = 1.8f, max_decoded = 1.99f;

bool fits_fixed_point(const Pattern& pattern) {
    return pattern.head<3>().cwiseAbs().maxCoeff() < max_decoded &&
           pattern.tail<9>().cwiseAbs().maxCoeff() < max_decoded * band_weight(3);
}

struct PartialCode {
    float error = std::numeric_limits<float>::infinity();
    PatternCode code{};
};

}  // namespace

Pattern to_pattern(const RadianceSh& probe, float brightness) {
    const auto coefficients = std::bit_cast<Coefficients>(probe);
    Pattern pattern;
    for (int i = 0; i < 12; ++i) {
        pattern[i] = std::clamp(coefficients[i] / brightness, -max_coefficient, max_coefficient) * band_weight(i);
    }
    return pattern;
}

Pattern decode_pattern(const PatternBooks& books, const PatternCode& code) {
    return (books[0].row(code[0]) + books[1].row(code[1]) + books[2].row(code[2])).transpose();
}

std::array<PatternRow, Codebooks::rows> round_book(PatternBook& book) {
    constexpr std::array<int, 3> lowest_bit{21, 10, 0};
    std::array<PatternRow, Codebooks::rows> rows{};
    for (int i = 0; i < 12; ++i) {
        const int field = i / 4;
        const float step = std::ldexp(pattern_unit, lowest_bit[field] + pattern_shifts[field]) * band_weight(i);
        for (int row = 0; row < book.rows(); ++row) {
            const long steps = std::lround(book(row, i) / step);
            book(row, i) = static_cast<float>(steps) * step;
            // A negative field borrows from the one above, and gives it back as the fraction that decoding keeps.
            rows[row].words[i % 4] += static_cast<std::uint32_t>(steps) << lowest_bit[field];
        }
    }
    return rows;
}

PatternSearch::PatternSearch(const PatternBooks& books) : books_(books) {
    for (std::size_t book = 0; book < books.size(); ++book) squared_norms_[book] = books[book].rowwise().squaredNorm();
}

PatternSearch::RowValues PatternSearch::distances(std::size_t book, const Pattern& target) const {
    RowValues result = squared_norms_[book].array() + target.squaredNorm();
    result.noalias() -= books_[book] * (2 * target);
    return result;
}

std::uint8_t PatternSearch::nearest_row(std::size_t book, const Pattern& target) const {
    const RowValues values = distances(book, target);
    return static_cast<std::uint8_t>(std::find(values.begin(), values.end() - 1, values.minCoeff()) - values.begin());
}

PatternCode PatternSearch::find(const Pattern& pattern, std::size_t beam_width) const {
    std::array<PartialCode, max_beam_width> beam{};
    beam[0].error = 0;
    for (std::size_t book = 0; book < books_.size(); ++book) {
        const bool last = book + 1 == books_.size();
        const std::size_t width = last ? 1 : beam_width;
        std::array<PartialCode, max_beam_width> next{};
        for (const PartialCode& partial : beam) {
            if (std::isinf(partial.error)) break;
            Pattern rest = pattern;
            for (std::size_t used = 0; used < book; ++used) rest -= books_[used].row(partial.code[used]).transpose();
            const RowValues errors = distances(book, rest);
            if (errors.minCoeff() >= next[width - 1].error) continue;
            for (int row = 0; row < errors.size(); ++row) {
                if (errors[row] >= next[width - 1].error) continue;
                PartialCode longer{errors[row], partial.code};
                longer.code[book] = static_cast<std::uint8_t>(row);
                if (last && !fits_fixed_point(decode_pattern(books_, longer.code))) continue;
                std::size_t at = width - 1;
                for (; at > 0 && next[at - 1].error > longer.error; --at) next[at] = next[at - 1];
                next[at] = longer;
            }
        }
        beam = next;
    }
    return beam[0].code;
}

}  // namespace libprobe::bake
