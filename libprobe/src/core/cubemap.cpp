#include "core/cubemap.hpp"

namespace libprobe {

std::size_t CubeGrid::folded_index(int face, int x, int y) const {
    if ((x < 0 || x >= size) && (y < 0 || y >= size)) return no_texel;

    // Bend the part of the face's plane that overhangs the cube down by a right angle.
    const CubePoint flat = point({face, x, y});
    const float overhang = std::max(std::abs(flat.s), std::abs(flat.t)) - 1;
    Vec3 bent = cube_direction({flat.face, std::clamp(flat.s, -1.0f, 1.0f), std::clamp(flat.t, -1.0f, 1.0f)});
    bent[flat.face / 2] *= 1 - overhang;

    const CubePoint folded = cube_point(bent);
    const auto cell = [&](float value) { return static_cast<int>((value + 1) / 2 * static_cast<float>(size)); };
    return index({folded.face, cell(folded.s), cell(folded.t)});
}

}  // namespace libprobe
