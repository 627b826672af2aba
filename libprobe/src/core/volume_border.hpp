#pragma once

// What lies beyond the faces of a volume: how far one can go straight out from each point of them. A volume's light is
// carried outward that far and no farther, so that it blends with its neighbours through air and never through a wall.

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/bytes.hpp"
#include "libprobe/types.hpp"

namespace libprobe {

struct VolumeBorder {
    static constexpr std::uint16_t open = 0xffff;
    static constexpr std::uint32_t max_count = 256;
    /// In steps. Light ends over this distance behind the surface that stops it.
    static constexpr float wall_fade = 4;

    float step = 0.01f;    ///< Metres in a unit of `distances`.
    float fade_width = 1;  ///< Metres beyond a face at which the volume has given way to a coarser one.
    std::array<std::uint32_t, 3> counts{2, 2, 2};  ///< Of points along each axis, from end to end. At least 2.
    /// The faces -x, +x, -y, +y, -z and +z. On the faces of axis a, axis a + 1 runs fastest, and then a + 2.
    std::vector<std::uint16_t> distances;

    [[nodiscard]] std::size_t face_size(int axis) const noexcept {
        return std::size_t{counts[(axis + 1) % 3]} * counts[(axis + 2) % 3];
    }
    /// For face 6, the size of all.
    [[nodiscard]] std::size_t face_start(int face) const noexcept;

    /// From 0 behind a wall to 1, for a `position` whose nearest point of the volume's `box` is `nearest`.
    [[nodiscard]] float openness(const Box& box, const Vec3& position, const Vec3& nearest) const noexcept;
};

void write_border(const VolumeBorder& border, ByteWriter& out);
/// Empty if malformed.
[[nodiscard]] std::optional<VolumeBorder> read_border(ByteReader& in);

}  // namespace libprobe
