#include <map>

#include "gpu_rows.hpp"

namespace libprobe::runtime {
namespace {

/// Whether two levels differ only in their light, and in which regions are loaded.
bool same_layout(const BakedLevel& a, const BakedLevel& b) {
    const auto same_volume = [](const auto& x, const auto& y) {
        return x->layout.leak == y->layout.leak && x->layout.grid == y->layout.grid &&
               x->light.codebooks == y->light.codebooks && !x->bricks == !y->bricks &&
               (!x->bricks || (x->bricks->table == y->bricks->table && x->bricks->codebooks == y->bricks->codebooks));
    };
    return a.reflection_probes.size() == b.reflection_probes.size() &&
           std::equal(a.volumes.begin(), a.volumes.end(), b.volumes.begin(), b.volumes.end(), same_volume);
}

}  // namespace

class GpuMirror::State {
public:
    std::vector<Range> update(const ProbeSet& probes) {
        const BakedLevel& level = *probes.snapshot();
        if (shown_ == probes.snapshot()) return {};
        FixedRows next = fixed_rows(probes);
        const bool is_new = !shown_ || !same_layout(*shown_, level) || next.rows.size() != fixed_size_;
        std::vector<Range> changed;
        if (is_new) {
            fixed = std::move(next);
            fixed_size_ = fixed.rows.size();
            placed_.clear();
        } else {
            changed = take_changed_rows(level, next.rows);
        }
        // Those that go make room first.
        for (const bool is_adding : {false, true}) {
            for (std::size_t volume = 0; volume < level.volumes.size(); ++volume) {
                const Bricks* now = level.volumes[volume]->bricks.get();
                for (std::size_t slot = 0; now != nullptr && slot < now->regions.size(); ++slot) {
                    const BrickRegion* before = is_new ? nullptr : shown_->volumes[volume]->bricks->regions[slot].get();
                    const BrickRegion* after = now->regions[slot].get();
                    if (before == after || (is_adding ? after : before) == nullptr) continue;
                    const std::size_t word = region_word(fixed.region_tables[volume], *now->table, slot);
                    if (is_adding) {
                        changed.push_back(place(region_rows(*after)));
                    } else {
                        placed_.erase(fixed.rows[word / 4][word % 4]);
                    }
                    fixed.rows[word / 4][word % 4] = is_adding ? static_cast<std::uint32_t>(changed.back().first) : 0;
                    changed.push_back({word / 4, 1});
                }
            }
        }
        shown_ = probes.snapshot();
        std::erase_if(changed, [](const Range& range) { return range.count == 0; });
        return is_new ? std::vector<Range>{{0, fixed.rows.size()}} : changed;
    }

    FixedRows fixed;  ///< With the regions after its own rows.

private:
    /// `rows` are the fixed ones of `level`, with empty tables of regions.
    std::vector<Range> take_changed_rows(const BakedLevel& level, GpuRows& rows) {
        for (std::size_t volume = 0; volume < level.volumes.size(); ++volume) {
            const Bricks* bricks = level.volumes[volume]->bricks.get();
            const std::size_t table = fixed.region_tables[volume];
            if (bricks != nullptr) std::copy_n(&fixed.rows[table], (bricks->table->slots.size() + 3) / 4, &rows[table]);
        }
        constexpr std::size_t widest_gap = 256;  // Rows that cost less to upload than another call.
        std::vector<Range> changed;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            if (rows[row] == fixed.rows[row]) continue;
            fixed.rows[row] = rows[row];
            if (changed.empty() || row > changed.back().first + changed.back().count + widest_gap)
                changed.push_back({row});
            changed.back().count = row + 1 - changed.back().first;
        }
        return changed;
    }

    /// In the first gap that is wide enough.
    Range place(const GpuRows& rows) {
        std::size_t first = fixed_size_;
        for (const auto& [start, count] : placed_) {
            if (start - first >= rows.size()) break;
            first = start + count;
        }
        placed_[first] = rows.size();
        fixed.rows.resize(std::max(fixed.rows.size(), first + rows.size()));
        std::copy(rows.begin(), rows.end(), fixed.rows.begin() + static_cast<std::ptrdiff_t>(first));
        return {first, rows.size()};
    }

    Snapshot shown_;
    std::size_t fixed_size_ = 0;
    std::map<std::size_t, std::size_t> placed_;  ///< The rows of each region, by its first.
};

GpuMirror::GpuMirror() : state_(std::make_unique<State>()) {}
GpuMirror::GpuMirror(GpuMirror&& other) noexcept = default;
GpuMirror& GpuMirror::operator=(GpuMirror&& other) noexcept = default;
GpuMirror::~GpuMirror() = default;

std::vector<GpuMirror::Range> GpuMirror::update(const ProbeSet& probes) {
    return state_->update(probes);
}

std::span<const GpuRow> GpuMirror::rows() const noexcept {
    return state_->fixed.rows;
}

}  // namespace libprobe::runtime
