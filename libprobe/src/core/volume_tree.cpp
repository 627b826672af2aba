#include "core/volume_tree.hpp"

#include <numeric>
#include <span>

#include "core/volume.hpp"
#include "core/volume_blend.hpp"
#include "core/volume_border.hpp"

namespace libprobe {
namespace {

void add_nodes(const BakedLevel& level, std::span<std::uint32_t> volumes, VolumeTree& tree) {
    const auto box_of = [&](std::uint32_t index) {
        const Volume& volume = *level.volumes[index];
        Box box = volume.layout.grid.bounds;
        for (int axis = 0; axis < 3 && tree.has_borders; ++axis) {
            box.min[axis] -= volume.border->fade_width;
            box.max[axis] += volume.border->fade_width;
        }
        return box;
    };
    Box all = box_of(volumes[0]);
    for (const std::uint32_t volume : volumes) {
        const Box box = box_of(volume);
        for (int axis = 0; axis < 3; ++axis) {
            all.min[axis] = std::min(all.min[axis], box.min[axis]);
            all.max[axis] = std::max(all.max[axis], box.max[axis]);
        }
    }
    const std::size_t node = tree.nodes.size();
    tree.nodes.push_back({all, static_cast<std::uint32_t>(node + 2 * volumes.size() - 1)});
    if (volumes.size() == 1) {
        tree.nodes[node].volume = volumes[0];
        return;
    }
    // By the spread of the centres, since one outdoor volume may span the whole level.
    const auto centre = [&](std::uint32_t volume, int axis) {
        const Box& box = level.volumes[volume]->layout.grid.bounds;
        return std::pair(double{box.min[axis]} + box.max[axis], volume);
    };
    int widest = 0;
    double most = -1;
    for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] = std::minmax_element(volumes.begin(), volumes.end(),
                                                     [&](auto a, auto b) { return centre(a, axis) < centre(b, axis); });
        if (const double spread = centre(*high, axis).first - centre(*low, axis).first; spread > most) {
            most = spread;
            widest = axis;
        }
    }
    std::sort(volumes.begin(), volumes.end(), [&](auto a, auto b) { return centre(a, widest) < centre(b, widest); });
    add_nodes(level, volumes.first(volumes.size() / 2), tree);
    add_nodes(level, volumes.subspan(volumes.size() / 2), tree);
}

}  // namespace

void index_volumes(BakedLevel& level) {
    const auto tree = std::make_shared<VolumeTree>();
    tree->has_borders =
        std::all_of(level.volumes.begin(), level.volumes.end(), [](const auto& v) { return v->border != nullptr; });
    std::vector<std::uint32_t> order(level.volumes.size());
    std::iota(order.begin(), order.end(), 0);
    const auto key = [&](std::uint32_t i) { return std::pair(coarseness(level.volumes[i]->layout.grid), i); };
    std::sort(order.begin(), order.end(), [&](auto a, auto b) { return key(a) < key(b); });
    tree->ranks.resize(order.size());
    for (std::uint32_t rank = 0; rank < order.size(); ++rank) tree->ranks[order[rank]] = rank;
    if (!order.empty()) add_nodes(level, order, *tree);
    level.tree = tree;
}

}  // namespace libprobe
