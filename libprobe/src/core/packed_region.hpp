#pragma once

// A region of bricks as a file holds it: each probe once, however many bricks share it, and each reach once.

#include "core/bricks.hpp"
#include "core/leak_builder.hpp"

namespace libprobe {

/// LeakData::sharpness of every region. It is that of a dense grid of up to 1 m.
inline constexpr float brick_sharpness = 1 / (ReachPlane::max_normal * 0.08f);

struct ProbeGuard {
    Reach reach = Reach::everywhere();
    std::array<std::int8_t, 3> steps{};  ///< Of its Displacement.
};

struct PackedRegion {
    struct Probe : ProbeGuard {
        std::uint8_t extras = 0;
    };

    std::vector<Brick> bricks;  ///< Sorted by key.
    std::vector<Probe> probes;  ///< In the order of number_probes().
    std::vector<ProbeGuard> extras;
    VolumeLight light;  ///< Of the probes, and then of the extra ones.
};

/// For each of the 125 probes of each brick, its number among the distinct ones, which count up as they first appear.
[[nodiscard]] std::vector<std::uint32_t> number_probes(std::span<const Brick> sorted_bricks);

/// The same for each probe of a region, with the extra ones, which come after all distinct others.
[[nodiscard]] std::vector<std::uint32_t> stored_numbers(const BrickRegion& region);

/// Turns a packed region into the form that queries read, one brick at a time.
class RegionUnpacker {
public:
    /// Keeps references to its arguments. `numbers` is number_probes() of the region's bricks.
    RegionUnpacker(const BrickLattice& lattice, const PackedRegion& packed, std::span<const std::uint32_t> numbers);

    /// Returns false once all are done.
    bool add_brick();
    /// Adds any that are left.
    [[nodiscard]] BrickRegion finish();

private:
    const BrickLattice& lattice_;
    const PackedRegion& packed_;
    std::span<const std::uint32_t> numbers_;
    std::uint32_t next_ = 0;  ///< A probe of the unpacked region.
    BrickRegion region_;
    LeakBuilder leak_;
    std::vector<std::uint8_t> clipped_;            ///< For each distinct probe that has appeared.
    std::vector<std::uint32_t> extras_before_{0};  ///< The same, and then their total.
    std::vector<std::uint32_t> extras_;            ///< Where the light of each unpacked extra probe comes from.
};

[[nodiscard]] PackedRegion pack_region(const BrickRegion& region);

}  // namespace libprobe
