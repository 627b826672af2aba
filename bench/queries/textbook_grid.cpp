#include "textbook_grid.hpp"

#include <algorithm>
#include <bit>

namespace libprobe::bench {

void TextbookGrid::sample(std::span<const Vec3> positions, std::span<RadianceSh> light) const {
    const Vec3 origin = grid.bounds.min, scale{1 / grid.spacing(0), 1 / grid.spacing(1), 1 / grid.spacing(2)};
    const int nx = static_cast<int>(grid.counts[0]), ny = static_cast<int>(grid.counts[1]);
    const int nz = static_cast<int>(grid.counts[2]);
    const auto split = [](float at, int count, int& cell) {
        at = std::min(std::max(at, 0.0f), static_cast<float>(count - 1));
        cell = std::min(static_cast<int>(at), count - 2);
        return at - static_cast<float>(cell);
    };
    for (std::size_t i = 0; i < positions.size(); ++i) {
        int x = 0, y = 0, z = 0;
        const float fx = split((positions[i].x - origin.x) * scale.x, nx, x);
        const float fy = split((positions[i].y - origin.y) * scale.y, ny, y);
        const float fz = split((positions[i].z - origin.z) * scale.z, nz, z);
        const auto* p = &probes[x + nx * (y + ny * z)];
        const int dy = nx, dz = nx * ny;
        const float w0 = (1 - fy) * (1 - fz), w1 = fy * (1 - fz), w2 = (1 - fy) * fz, w3 = fy * fz;
        // One expression for each coefficient, which the compiler turns into three vectors with no loop left.
        std::array<float, 12> sum;
#pragma GCC unroll 12
        for (int c = 0; c < 12; ++c) {
            sum[c] = (p[0][c] * w0 + p[dy][c] * w1 + p[dz][c] * w2 + p[dy + dz][c] * w3) * (1 - fx) +
                     (p[1][c] * w0 + p[dy + 1][c] * w1 + p[dz + 1][c] * w2 + p[dy + dz + 1][c] * w3) * fx;
        }
        light[i] = std::bit_cast<RadianceSh>(sum);
    }
}

}  // namespace libprobe::bench
