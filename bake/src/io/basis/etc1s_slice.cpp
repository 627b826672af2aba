#include "io/basis/etc1s_slice.hpp"

#include <utility>

namespace libprobe::bake::basis {
namespace {

/// Of predictions or of selectors. A run's length is written less this.
constexpr std::uint64_t shortest_slice_run = 3;

}  // namespace

SliceReader::SliceReader(const SliceTables& tables, ByteView bytes, std::size_t columns)
    : tables_(tables),
      bits_(bytes),
      group_predictions_((columns + 1) / 2),
      endpoints_(columns),
      endpoints_above_(columns),
      history_(tables.history_size),
      history_cursor_(tables.history_size / 2) {}

Block SliceReader::next_block() {
    const std::uint32_t endpoint = next_endpoint(), selector = next_selector();
    require_intact(endpoint < tables_.palettes.size() && selector < tables_.selectors.size());
    last_endpoint_ = endpoints_[column_] = endpoint;
    if (++column_ == endpoints_.size()) {
        column_ = 0;
        ++row_;
        endpoints_.swap(endpoints_above_);
    }

    Block block;
    for (unsigned i = 0; i < block.size(); ++i) {
        block[i] = tables_.palettes[endpoint][tables_.selectors[selector] >> 2 * i & 3];
    }
    return block;
}

SliceReader::Prediction SliceReader::next_prediction() {
    std::uint8_t& group = group_predictions_[column_ / 2];
    if (column_ % 2 == 0 && row_ % 2 == 0) {
        if (groups_to_repeat_ == 0) {
            constexpr std::uint32_t run_symbol = 256;
            const std::uint32_t symbol = tables_.predictions.decode(bits_);
            require_intact(symbol <= run_symbol);
            if (symbol != run_symbol) last_group_ = symbol;
            groups_to_repeat_ = symbol == run_symbol ? shortest_slice_run + read_long_count(4) : 1;
        }
        --groups_to_repeat_;
        group = last_group_;
    }
    return static_cast<Prediction>(group >> (4 * (row_ % 2) + 2 * (column_ % 2)) & 3);
}

std::uint32_t SliceReader::next_endpoint() {
    switch (next_prediction()) {
        case Prediction::left:
            require_intact(column_ > 0);
            return last_endpoint_;
        case Prediction::above:
            require_intact(row_ > 0);
            return endpoints_above_[column_];
        case Prediction::above_left:
            require_intact(column_ > 0 && row_ > 0);
            return endpoints_above_[column_ - 1];
        case Prediction::step:
            break;
    }
    const std::uint32_t sum = last_endpoint_ + tables_.endpoint_steps.decode(bits_);
    return sum < tables_.palettes.size() ? sum : sum - tables_.palettes.size();
}

/// The symbols are the codebook's selectors, then the places in the history, then one for a run of its first place.
std::uint32_t SliceReader::next_selector() {
    if (selectors_to_repeat_ == 0) {
        const std::uint32_t symbol = tables_.selector_symbols.decode(bits_);
        if (symbol < tables_.selectors.size()) {
            // Newcomers overwrite the back half of the history in turn.
            if (history_.empty()) return symbol;
            history_[history_cursor_] = symbol;
            if (++history_cursor_ == history_.size()) history_cursor_ = history_.size() / 2;
            return symbol;
        }
        const std::size_t place = symbol - tables_.selectors.size();
        if (place < history_.size()) {
            // Each use moves a selector halfway to the front.
            std::swap(history_[place], history_[place / 2]);
            return history_[place / 2];
        }
        require_intact(place == history_.size() && !history_.empty());
        constexpr std::uint32_t long_run = 63;
        const std::uint32_t run = tables_.selector_runs.decode(bits_);
        selectors_to_repeat_ = shortest_slice_run + (run == long_run ? read_long_count(7) : run);
    }
    --selectors_to_repeat_;
    return history_[0];
}

/// Lowest digit first, each followed by a bit that says whether there are more.
std::uint64_t SliceReader::read_long_count(unsigned digit_bits) {
    std::uint64_t count = 0;
    for (unsigned shift = 0;; shift += digit_bits) {
        require_intact(shift < 32);
        count |= std::uint64_t{bits_.read(digit_bits)} << shift;
        if (bits_.read(1) == 0) return count;
    }
}

}  // namespace libprobe::bake::basis
