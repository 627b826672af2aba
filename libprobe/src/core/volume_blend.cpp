#include "core/volume_blend.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/volume.hpp"
#include "core/volume_border.hpp"

namespace libprobe {
namespace {

bool holds(const Box& box, const Vec3& p) {
    return p.x >= box.min.x && p.x <= box.max.x && p.y >= box.min.y && p.y <= box.max.y && p.z >= box.min.z &&
           p.z <= box.max.z;
}

/// From 0, on a face of `box` beyond which `other` goes on, to 1 at a cell of `fine` from every such face.
float fade_from_faces(const Box& box, const Box& other, const Grid& fine, const Vec3& p) {
    float fade = 1;
    for (int axis = 0; axis < 3; ++axis) {
        const float half = (fine.bounds.max[axis] - fine.bounds.min[axis]) / 2;
        const float width = fine.counts[axis] > 1 ? std::min(fine.spacing(axis), half) : half;
        if (width <= 0) continue;
        if (other.min[axis] < box.min[axis]) fade = std::min(fade, (p[axis] - box.min[axis]) / width);
        if (other.max[axis] > box.max[axis]) fade = std::min(fade, (box.max[axis] - p[axis]) / width);
    }
    return fade;
}

/// The share of `fine` against `coarse` alone: 0 where `fine` ends, and 1 where `coarse` does.
float finer_share(const Grid& fine, const Grid& coarse, const Vec3& p) {
    const float in_fine = fade_from_faces(fine.bounds, coarse.bounds, fine, p);
    const float in_coarse = fade_from_faces(coarse.bounds, fine.bounds, fine, p);
    const float total = in_fine + (1 - in_fine) * in_coarse;
    return total > 0 ? in_fine / total : 1;
}

Vec3 nearest_point(const Box& box, const Vec3& p) {
    return {std::clamp(p.x, box.min.x, box.max.x), std::clamp(p.y, box.min.y, box.max.y),
            std::clamp(p.z, box.min.z, box.max.z)};
}

double distance_to(const Box& box, const Vec3& p) {
    const Vec3 q = nearest_point(box, p);
    const double x = double{p.x} - q.x, y = double{p.y} - q.y, z = double{p.z} - q.z;
    return std::sqrt(x * x + y * y + z * z);
}

const Grid& grid_at(const BakedLevel& level, std::uint32_t volume) {
    return level.volumes[volume]->layout.grid;
}

/// Lists the volumes whose boxes in the tree hold the position.
void list_volumes(const VolumeTree& tree, VolumeShares& shares) {
    for (std::uint32_t i = 0; i < tree.nodes.size();) {
        const VolumeTree::Node& node = tree.nodes[i];
        const bool is_within = holds(node.box, shares.position);
        i = is_within ? i + 1 : node.next;
        if (!is_within || node.volume == VolumeTree::no_volume) continue;
        std::size_t place = shares.count;
        for (; place > 0 && tree.ranks[shares.items[place - 1].volume] > tree.ranks[node.volume]; --place) {
            if (place < VolumeShares::capacity) shares.items[place] = shares.items[place - 1];
        }
        if (place < VolumeShares::capacity) shares.items[place] = {node.volume, 0};
        shares.count = std::min(shares.count + 1, VolumeShares::capacity);
    }
}

/// A volume behind a wall counts as farther: by a factor, and by some of its own cells for a wall at its very face.
double hindered_distance(const BakedLevel& level, std::uint32_t index, const Vec3& p) {
    const Volume& volume = *level.volumes[index];
    const Box& box = volume.layout.grid.bounds;
    const double distance = distance_to(box, p);
    if (!level.tree->has_borders) return distance;
    const float hidden = 1 - volume.border->openness(box, p, nearest_point(box, p));
    return distance + hidden * (3 * distance + 16 * volume.border->fade_width);
}

std::uint32_t nearest_volume(const BakedLevel& level, const Vec3& p) {
    const std::vector<VolumeTree::Node>& nodes = level.tree->nodes;
    // A first guess, straight down the tree, lets the search pass most nodes by.
    std::uint32_t guess = 0;
    while (nodes[guess].volume == VolumeTree::no_volume) {
        const std::uint32_t second = nodes[guess + 1].next;
        guess = distance_to(nodes[guess + 1].box, p) <= distance_to(nodes[second].box, p) ? guess + 1 : second;
    }
    std::pair best(hindered_distance(level, nodes[guess].volume, p), nodes[guess].volume);
    for (std::uint32_t i = 0; i < nodes.size();) {
        const VolumeTree::Node& node = nodes[i];
        const bool is_near = distance_to(node.box, p) <= best.first;
        i = is_near ? i + 1 : node.next;
        if (is_near && node.volume != VolumeTree::no_volume)
            best = std::min(best, {hindered_distance(level, node.volume, p), node.volume});
    }
    return best.second;
}

/// Each volume covers the coarser ones, wholly within its faces and less beyond them.
void share_by_borders(const BakedLevel& level, VolumeShares& shares) {
    float rest = 1;
    for (auto& [index, share] : std::span(shares.items).first(shares.count)) {
        const Volume& volume = *level.volumes[index];
        const Box& box = volume.layout.grid.bounds;
        const float cover = 1 - static_cast<float>(distance_to(box, shares.position)) / volume.border->fade_width;
        if (cover <= 0) continue;
        share = rest * (cover == 1 ? 1
                                   : cover * volume.border->openness(box, shares.position,
                                                                     nearest_point(box, shares.position)));
        rest -= share;
        if (rest <= 0) return;
    }
    const std::uint32_t nearest = nearest_volume(level, shares.position);
    std::size_t place = 0;
    while (place < shares.count && shares.items[place].volume != nearest) ++place;
    if (place == shares.count && place < VolumeShares::capacity) shares.items[shares.count++] = {nearest, 0};
    shares.items[std::min(place, shares.count - 1)].share += rest;
}

void share_by_overlap(const BakedLevel& level, VolumeShares& shares) {
    if (shares.count == 0) {
        shares.position = nearest_point(grid_at(level, nearest_volume(level, shares.position)).bounds, shares.position);
        list_volumes(*level.tree, shares);
    }
    const auto items = std::span(shares.items).first(shares.count);
    for (auto& item : items) item.share = 1;
    // In a product over pairs, a volume that ends drops out smoothly.
    for (std::size_t fine = 0; fine < items.size(); ++fine) {
        for (std::size_t coarse = fine + 1; coarse < items.size(); ++coarse) {
            const float share =
                finer_share(grid_at(level, items[fine].volume), grid_at(level, items[coarse].volume), shares.position);
            items[fine].share *= share;
            items[coarse].share *= 1 - share;
        }
    }
    // Where the faces of three volumes meet, each can lose to another.
    items[0].share = std::max(items[0].share, 1e-9f);
    float total = 0;
    for (const auto& item : items) total += item.share;
    for (auto& item : items) item.share /= total;
}

}  // namespace

float coarseness(const Grid& grid) noexcept {
    float sum = 0;
    int axes = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const float size = grid.bounds.max[axis] - grid.bounds.min[axis];
        sum += grid.counts[axis] > 1 ? grid.spacing(axis) : size;
        axes += size > 0;
    }
    return sum / static_cast<float>(std::max(axes, 1));
}

VolumeShares volume_shares(const BakedLevel& level, const Vec3& position) noexcept {
    // Any farther, and the distances to two volumes would round to the same double.
    constexpr float far = 1e12f;
    VolumeShares shares;
    for (int axis = 0; axis < 3; ++axis)
        shares.position[axis] = position[axis] > -far ? std::min(position[axis], far) : -far;
    if (level.volumes.size() == 1) shares.items[shares.count++] = {0, 1};
    if (level.volumes.size() <= 1) return shares;
    list_volumes(*level.tree, shares);
    level.tree->has_borders ? share_by_borders(level, shares) : share_by_overlap(level, shares);
    return shares;
}

}  // namespace libprobe
