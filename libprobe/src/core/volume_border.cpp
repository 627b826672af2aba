#include "core/volume_border.hpp"

#include <algorithm>
#include <cmath>

namespace libprobe {

std::size_t VolumeBorder::face_start(int face) const noexcept {
    std::size_t start = 0;
    for (int before = 0; before < face; ++before) start += face_size(before / 2);
    return start;
}

float VolumeBorder::openness(const Box& box, const Vec3& position, const Vec3& nearest) const noexcept {
    std::array<std::size_t, 3> cell{};
    Vec3 fraction;
    for (int axis = 0; axis < 3; ++axis) {
        const float size = box.max[axis] - box.min[axis];
        const float at = size > 0 ? (nearest[axis] - box.min[axis]) / size * static_cast<float>(counts[axis] - 1) : 0;
        cell[axis] = std::min<std::size_t>(static_cast<std::size_t>(at), counts[axis] - 2);
        fraction[axis] = at - static_cast<float>(cell[axis]);
    }
    float product = 1;
    for (int axis = 0; axis < 3; ++axis) {
        const float beyond = position[axis] - nearest[axis];
        if (beyond == 0) continue;
        const int u = (axis + 1) % 3, v = (axis + 2) % 3;
        const std::size_t first = face_start(2 * axis + (beyond > 0)) + cell[u] + counts[u] * cell[v];
        float sum = 0;
        for (unsigned k = 0; k < 4; ++k) {
            const std::uint16_t distance = distances[first + (k & 1) + (k >> 1) * counts[u]];
            const float passes =
                distance == open ? 1 : std::clamp(1 + (distance - std::abs(beyond) / step) / wall_fade, 0.0f, 1.0f);
            sum += passes * (k & 1 ? fraction[u] : 1 - fraction[u]) * (k & 2 ? fraction[v] : 1 - fraction[v]);
        }
        product *= sum;
    }
    return product;
}

void write_border(const VolumeBorder& border, ByteWriter& out) {
    out.write(border.step);
    out.write(border.fade_width);
    out.write(border.counts);
    out.write_array(border.distances);
}

std::optional<VolumeBorder> read_border(ByteReader& in) {
    VolumeBorder border{in.read<float>(), in.read<float>(), in.read<std::array<std::uint32_t, 3>>()};
    for (const std::uint32_t count : border.counts) {
        if (count < 2 || count > VolumeBorder::max_count) return {};
    }
    border.distances = in.read_array<std::uint16_t>(border.face_start(6));
    if (!in.finished() || !(border.step > 1e-20f && border.step < 1e20f) ||
        !(border.fade_width > 1e-20f && border.fade_width < 1e20f))
        return {};
    return border;
}

}  // namespace libprobe
