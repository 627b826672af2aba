#include "core/leak_builder.hpp"

#include <limits>
#include <tuple>

namespace libprobe {

std::uint8_t clipped_cells(const Reach& reach, float sharpness) {
    if (reach == Reach::everywhere()) return 0;
    std::uint8_t clipped = 0;
    for (unsigned k = 0; k < 8; ++k) {
        // Interval arithmetic over the cell, which lies on the low side of the probe along each axis whose bit is set.
        float low = std::numeric_limits<float>::infinity(), high = low;
        for (const std::uint32_t word : reach.planes) {
            const ReachPlane plane = ReachPlane::unpack(word);
            float least = plane.at({}), most = least;
            for (int axis = 0; axis < 3; ++axis) {
                const int change = k >> axis & 1 ? -plane.normal[axis] : plane.normal[axis];
                (change < 0 ? least : most) += change;
            }
            low = std::min(low, least);
            high = std::min(high, most);
            if (plane.negate) std::tie(low, high) = std::pair(-high, -low);
        }
        clipped |= (low * sharpness < 0.5f) << k;
    }
    return clipped;
}

LeakBuilder::LeakBuilder(float sharpness, std::size_t probes) : leak_{.sharpness = sharpness} {
    leak_.slots.resize(probes);
    corners_.reserve(probes);
}

void LeakBuilder::add_probe(const Reach& reach, const std::array<std::int8_t, 3>& steps, std::uint8_t clipped) {
    if (steps != Displacement{}.steps) leak_.moved.push_back({static_cast<std::uint32_t>(corners_.size()), steps});
    corners_.push_back({clipped, reach != Reach::nowhere(), false});
    is_needed_ |= !corners_.back().is_valid;
    block_.push_back(reach);
    if (block_.size() == LeakData::block_size || corners_.size() == leak_.slots.size()) assign_window();
}

void LeakBuilder::add_extra(const Reach& reach, const std::array<std::int8_t, 3>& steps) {
    leak_.extras.push_back({{static_cast<std::uint32_t>(corners_.size() - 1), steps}, reach});
    corners_.back().has_extras = true;
}

/// The last window is used again, and grows, while the block's reaches fit in it, since the probes along a wall or a
/// floor have the same reach.
void LeakBuilder::assign_window() {
    std::vector<Reach>& reaches = leak_.reaches;
    const std::size_t end = reaches.size(), first = corners_.size() - block_.size();
    for (const std::size_t window : {leak_.windows.empty() ? end : std::size_t{leak_.windows.back()}, end}) {
        for (std::size_t i = 0; i < block_.size(); ++i) {
            const auto start = reaches.begin() + static_cast<std::ptrdiff_t>(window);
            const auto slot = static_cast<std::size_t>(std::find(start, reaches.end(), block_[i]) - start);
            if (window + slot == reaches.size()) reaches.push_back(block_[i]);
            leak_.slots[first + i] = static_cast<std::uint8_t>(slot);
        }
        if (reaches.size() - window <= LeakData::block_size) {
            leak_.windows.push_back(static_cast<std::uint32_t>(window));
            break;
        }
        reaches.resize(end);
    }
    block_.clear();
}

void LeakBuilder::add_cell(const Lattice& lattice, std::uint32_t first) {
    bool is_clipped = false, any_valid = false, any_extra = false;
    for (unsigned k = 0; k < 8; ++k) {
        const Corner& corner = corners_[lattice.corner(first, k)];
        is_clipped |= (corner.clipped >> k & 1) != 0;
        any_valid |= corner.is_valid;
        any_extra |= corner.has_extras;
    }
    // With no probe to weight, the guard would fall back to plain trilinear.
    if (!is_clipped || !(any_valid || any_extra)) return;
    leak_.slots[first] |= LeakData::guarded | (any_extra ? LeakData::has_extras : 0);
    is_needed_ = true;
}

std::shared_ptr<const LeakData> LeakBuilder::finish() {
    if (!is_needed_ && leak_.moved.empty() && leak_.extras.empty()) return nullptr;
    return std::make_shared<const LeakData>(std::move(leak_));
}

}  // namespace libprobe
