#pragma once

#include <bitset>

#include "core/reflection_probe.hpp"
#include "core/rgb9e5.hpp"

namespace libprobe::bake {

/// The directions in which a rebake keeps the mirror level of a cubemap, in blocks.
struct KeptView {
    static constexpr CubeGrid grid{4};
    static constexpr std::size_t blocks = std::size_t{cube_faces} * grid.size * grid.size;

    std::shared_ptr<const ReflectionProbe> probe;  ///< Null if it keeps none.
    std::bitset<blocks> is_kept;

    [[nodiscard]] bool keeps(CubeGrid of, const CubeTexel& texel) const { return is_kept[index_on(grid, of, texel)]; }
    /// In cd/m^2.
    [[nodiscard]] Rgb radiance(CubeGrid of, const CubeTexel& texel) const {
        return decode_rgb9e5(probe->texels[index_on(probe->grid(0), of, texel)]) * probe->scale;
    }

private:
    static std::size_t index_on(CubeGrid other, CubeGrid of, const CubeTexel& texel) {
        return other.index({texel.face, texel.x * other.size / of.size, texel.y * other.size / of.size});
    }
};

}  // namespace libprobe::bake
