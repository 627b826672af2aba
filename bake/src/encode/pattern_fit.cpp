#include "encode/pattern_fit.hpp"

#include <algorithm>
#include <numeric>

#include "math/sampler.hpp"

namespace libprobe::bake {
namespace {

constexpr int lloyd_passes = 4, joint_passes = 6;
constexpr std::size_t fit_beam_width = 4, patterns_per_task = 512;
constexpr float exact_enough = 1e-7f;  // A squared error below that of the fixed point.

/// k-means++: each new row is a target drawn in proportion to its squared distance from the rows so far.
void seed_book(std::span<const Pattern> targets, PatternBook& book) {
    std::vector<float> distances(targets.size());
    for (std::size_t i = 0; i < targets.size(); ++i) distances[i] = targets[i].squaredNorm();
    for (int row = 0; row < book.rows(); ++row) {
        const double total = std::accumulate(distances.begin(), distances.end(), 0.0);
        if (total == 0) return;
        double rest = total * static_cast<double>(mix_seed(0, row) >> 11) * 0x1p-53;
        std::size_t drawn = 0;
        while (drawn + 1 < targets.size() && (rest -= distances[drawn]) >= 0) ++drawn;
        book.row(row) = targets[drawn].transpose();
        for (std::size_t i = 0; i < targets.size(); ++i) {
            const float distance = std::min(distances[i], (targets[i] - targets[drawn]).squaredNorm());
            distances[i] = distance > exact_enough ? distance : 0;
        }
    }
}

/// Moves each row of `book` to the mean of what its patterns need from it.
void recentre_book(std::span<const Pattern> patterns, std::span<const PatternCode> codes, std::size_t book,
                   PatternBooks& books) {
    PatternBook sums = PatternBook::Zero();
    std::array<float, Codebooks::rows> counts{};
    for (std::size_t i = 0; i < patterns.size(); ++i) {
        sums.row(codes[i][book]) += (patterns[i] - decode_pattern(books, codes[i])).transpose();
        ++counts[codes[i][book]];
    }
    for (int row = 0; row < sums.rows(); ++row) {
        if (counts[row] > 0) books[book].row(row) += sums.row(row) / counts[row];
    }
}

}  // namespace

std::unique_ptr<PatternBooks> fit_pattern_books(std::span<const Pattern> patterns, Scheduler& scheduler) {
    auto books = std::make_unique<PatternBooks>();
    books->fill(PatternBook::Zero());
    std::vector<PatternCode> codes(patterns.size());
    std::vector<Pattern> rest(patterns.begin(), patterns.end());
    const auto reassign = [&](const auto& choose) {
        const PatternSearch search(*books);
        codes = map_items(scheduler, "encoding", patterns.size(), patterns_per_task,
                          [&](std::size_t i) { return choose(search, i); });
    };

    for (std::size_t book = 0; book < books->size(); ++book) {
        seed_book(rest, (*books)[book]);
        for (int pass = 0; pass < lloyd_passes; ++pass) {
            reassign([&](const PatternSearch& search, std::size_t i) {
                PatternCode code = codes[i];
                code[book] = search.nearest_row(book, rest[i]);
                return code;
            });
            recentre_book(patterns, codes, book, *books);
        }
        for (std::size_t i = 0; i < rest.size(); ++i) rest[i] = patterns[i] - decode_pattern(*books, codes[i]);
        if (std::all_of(rest.begin(), rest.end(), [](const Pattern& p) { return p.squaredNorm() <= exact_enough; })) {
            return books;
        }
    }
    for (int pass = 0; pass < joint_passes; ++pass) {
        reassign([&](const PatternSearch& search, std::size_t i) { return search.find(patterns[i], fit_beam_width); });
        for (std::size_t book = 0; book < books->size(); ++book) recentre_book(patterns, codes, book, *books);
    }
    return books;
}

}  // namespace libprobe::bake
