#include "core/volume_layout.hpp"

#include <numeric>

namespace libprobe {
namespace {

float total_weight(const ProbeWeights& result) {
    return std::accumulate(result.weights.begin(), result.weights.begin() + result.count, 0.0f);
}

void add_extra_probes(const VolumeLayout& layout, const CellPoint& point, float sharpness, float share,
                      ProbeWeights& result) {
    const LeakData& leak = *layout.leak;
    leak.for_each_extra(layout.lattice, point.first, [&](std::size_t extra, unsigned k) {
        const float reach = leak.extras[extra].reach.at(point.from_corner(k), sharpness);
        result.probes[result.count] = static_cast<std::uint32_t>(layout.grid.size() + extra);
        result.weights[result.count++] = share * point.trilinear_weight(k) * reach;
    });
}

}  // namespace

Vec3 VolumeLayout::position(std::size_t index) const noexcept {
    if (!leak) return grid.position(index);
    if (index >= grid.size()) return leak->extras[index - grid.size()].place.position(grid);
    const Displacement* displacement = leak->displacement(static_cast<std::uint32_t>(index));
    return displacement ? displacement->position(grid) : grid.position(index);
}

ProbeWeights probe_weights(const VolumeLayout& layout, const CellPoint& point, float sharpening) noexcept {
    ProbeWeights result{.count = 8};
    for (unsigned k = 0; k < 8; ++k) {
        result.probes[k] = layout.lattice.corner(point.first, k);
        result.weights[k] = point.trilinear_weight(k);
    }
    if (!layout.leak || !(layout.leak->slots[point.first] & LeakData::guarded)) return result;

    const LeakData& leak = *layout.leak;
    const float sharpness = leak.sharpness * sharpening;
    for (unsigned k = 0; k < 8; ++k) {
        result.weights[k] *= leak.reach(result.probes[k]).at(point.from_corner(k), sharpness);
    }
    const float extras_share = 1 - total_weight(result) / LeakData::extras_threshold;
    if (extras_share > 0 && leak.slots[point.first] & LeakData::has_extras) {
        add_extra_probes(layout, point, sharpness, extras_share, result);
    }
    const float total = total_weight(result), shortfall = std::max(0.0f, LeakData::least_weight - total);
    for (unsigned k = 0; k < 8; ++k) result.weights[k] += shortfall * point.trilinear_weight(k);
    for (std::size_t i = 0; i < result.count; ++i) result.weights[i] /= total + shortfall;
    return result;
}

}  // namespace libprobe
