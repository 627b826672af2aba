#include "core/light_groups.hpp"

namespace libprobe {

void Layer::append(std::uint32_t item, std::span<const std::uint32_t> item_words) {
    // Zeros are black in every form, and fill a gap that would cost less than the start of a run.
    constexpr std::size_t words_per_run = 2;
    if (runs.empty() || std::size_t{item - runs.back().end()} * stride > words_per_run)
        runs.push_back({{item, 0}, static_cast<std::uint32_t>(words.size() / stride)});
    words.resize(words.size() + std::size_t{item - runs.back().end()} * stride);
    words.insert(words.end(), item_words.begin(), item_words.end());
    runs.back().count = item + 1 - runs.back().first;
}

}  // namespace libprobe
