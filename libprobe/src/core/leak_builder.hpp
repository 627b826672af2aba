#pragma once

// From what the guard knows of each probe to the compact LeakData that queries read.

#include <memory>
#include <span>

#include "core/leak_data.hpp"

namespace libprobe {

/// Bit k is set unless `reach` is 1 throughout the cell of which the probe is corner k.
[[nodiscard]] std::uint8_t clipped_cells(const Reach& reach, float sharpness);

/// Takes the lattice probes in order, and then the cells.
class LeakBuilder {
public:
    explicit LeakBuilder(float sharpness, std::size_t probes);

    /// `clipped` is its clipped_cells().
    void add_probe(const Reach& reach, const std::array<std::int8_t, 3>& steps, std::uint8_t clipped);
    /// To the last probe.
    void add_extra(const Reach& reach, const std::array<std::int8_t, 3>& steps);
    /// The cell whose corner 0 is `first`. All of its corners have been added.
    void add_cell(const Lattice& lattice, std::uint32_t first);

    /// Null if every probe is valid and unmoved, and every cell trilinear.
    [[nodiscard]] std::shared_ptr<const LeakData> finish();

private:
    struct Corner {
        std::uint8_t clipped;
        bool is_valid, has_extras;
    };

    void assign_window();

    LeakData leak_;
    std::vector<Corner> corners_;
    std::vector<Reach> block_;  ///< Of the probes that have no window yet.
    bool is_needed_ = false;
};

}  // namespace libprobe
