#pragma once

// What keeps light on its own side of a wall. Each probe near geometry has a reach: the part of its eight cells that it
// may light, bounded by up to four soft planes. A query multiplies each corner's trilinear weight by its reach and
// renormalizes. The reach belongs to the probe and not to a cell, so the light is continuous from cell to cell.

#include <vector>

#include "core/lattice.hpp"

namespace libprobe {

/// The function normal . u + offset, of the place u in cells from a probe's lattice point, in 32 bits. From the low
/// end: `negate` (1 bit), the normal's x, y and z plus 64 (7 bits each), and 4 times the offset (10 bits, signed).
struct ReachPlane {
    static constexpr int max_normal = 63, normal_bias = 64, offset_steps = 4, max_offset = 511;

    std::array<int, 3> normal{};
    int offset = max_offset;  ///< In steps.
    bool negate = false;

    [[nodiscard]] constexpr std::uint32_t pack() const noexcept {
        return static_cast<std::uint32_t>(offset * (1 << 22) + ((normal[2] + normal_bias) << 15) +
                                          ((normal[1] + normal_bias) << 8) + ((normal[0] + normal_bias) << 1) + negate);
    }

    [[nodiscard]] static constexpr ReachPlane unpack(std::uint32_t word) noexcept {
        const auto field = [word](int shift) { return static_cast<int>(word >> shift & 127) - normal_bias; };
        return {{field(1), field(8), field(15)}, static_cast<std::int32_t>(word) >> 22, (word & 1) != 0};
    }

    [[nodiscard]] constexpr float at(const Vec3& u) const noexcept {
        return normal[0] * u.x + normal[1] * u.y + normal[2] * u.z + static_cast<float>(offset) / offset_steps;
    }
};

/// Starting from infinity, each plane in turn lowers a depth to its own value, and then negates it if it says so.
/// That spells any chain of unions and intersections of half-spaces. The probe reaches where the depth is positive.
struct Reach {
    std::array<std::uint32_t, 4> planes;

    static constexpr Reach everywhere() noexcept {
        constexpr std::uint32_t neutral = ReachPlane{}.pack();
        return {{neutral, neutral, neutral, neutral}};
    }

    /// Of a probe that is not valid.
    static constexpr Reach nowhere() noexcept {
        Reach reach = everywhere();
        reach.planes[3] = ReachPlane{.negate = true}.pack();
        return reach;
    }

    /// From 0 to 1, at `u` cells from the lattice point. See LeakData::sharpness.
    [[nodiscard]] float at(const Vec3& u, float sharpness) const noexcept;

    bool operator==(const Reach&) const = default;
};

/// A place near a lattice point.
struct Displacement {
    static constexpr float steps_per_cell = 128;

    std::uint32_t probe = 0;
    std::array<std::int8_t, 3> steps{};  ///< Along an axis that has no spacing, a cell counts as 1 m.
    std::uint8_t reserved = 0;

    [[nodiscard]] static Vec3 step_size(const Grid& grid) noexcept;
    [[nodiscard]] Vec3 position(const Grid& grid) const noexcept;
};

/// Stands in for a lattice probe in a space that no corner of its cells reaches, such as a narrow corridor.
struct ExtraProbe {
    Displacement place;
    Reach reach = Reach::everywhere();
};

struct LeakData {
    static constexpr std::uint32_t block_size = 64;  ///< Probes that share a window, and reaches in a window.
    static constexpr std::size_t max_extras_per_probe = 2;

    /// The parts of a slot. The flags are those of the cell whose corner 0 the probe is.
    static constexpr std::uint8_t reach_bits = 0x3f;  ///< Index into the block's window of `reaches`.
    static constexpr std::uint8_t has_extras = 0x40;  ///< One of the cell's corners has an extra probe.
    static constexpr std::uint8_t guarded = 0x80;     ///< Without it the cell is plain trilinear.

    /// Extra probes fade in as the corners' total weight falls from this to 0.
    static constexpr float extras_threshold = 0.125f;
    /// Plain trilinear weights make up any shortfall from this total, as inside a solid.
    static constexpr float least_weight = 0x1p-10f;

    /// A reach is clamp(depth * sharpness + 1/2, 0, 1) squared. A plane with a shorter normal is softer.
    float sharpness = 1;
    std::vector<std::uint8_t> slots;     ///< One for each lattice probe.
    std::vector<std::uint32_t> windows;  ///< For each block of probes, where its reaches start.
    std::vector<Reach> reaches;
    std::vector<Displacement> moved;  ///< Sorted by probe. Queries do not need it.
    std::vector<ExtraProbe> extras;   ///< Sorted by probe. Their light follows that of the lattice probes.

    [[nodiscard]] const Reach& reach(std::size_t probe) const noexcept {
        return reaches[windows[probe / block_size] + (slots[probe] & reach_bits)];
    }

    [[nodiscard]] bool valid(std::uint32_t probe) const noexcept { return reach(probe) != Reach::nowhere(); }

    /// Null for a probe on its lattice point.
    [[nodiscard]] const Displacement* displacement(std::uint32_t probe) const noexcept;

    /// The index of the first extra probe that belongs to `probe` or a later one.
    [[nodiscard]] std::size_t extras_from(std::uint32_t probe) const noexcept;

    /// Calls `visit(extra, k)` for each extra probe of each corner k of the cell whose corner 0 is `first`.
    template <class Visit>
    void for_each_extra(const Lattice& lattice, std::uint32_t first, const Visit& visit) const {
        // Side by side, the two searches overlap in the processor.
        const std::array starts{extras_from(first), extras_from(lattice.corner(first, 4))};
        // The corners along an axis with one probe coincide, and the high ones weigh nothing.
        for (unsigned face = 0; face < (lattice.strides[2] ? 8 : 4); face += 4) {
            const std::uint32_t low = lattice.corner(first, face), high = lattice.corner(low, 3);
            for (std::size_t i = starts[face / 4]; i < extras.size() && extras[i].place.probe <= high; ++i) {
                for (unsigned k = 0; k < 4; ++k) {
                    if (extras[i].place.probe != lattice.corner(low, k)) continue;
                    visit(i, face + k);
                    break;
                }
            }
        }
    }
};

}  // namespace libprobe
