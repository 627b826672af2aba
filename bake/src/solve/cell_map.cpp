#include "solve/cell_map.hpp"

namespace libprobe::bake {
namespace {

/// At most.
constexpr std::size_t leaf_spots = 32, family_spots = 4 * leaf_spots, region_spots = 8 * leaf_spots;
/// Spots that fit none of them are left out, as in foliage. Rays that land there go on as paths.
constexpr int most_cells_in_leaf = 4, least_cell_spots = 4;
/// An anchor is half this share of its cell's size above the surface, or half way to the next.
constexpr float anchor_reach = 0.4f;

struct SpotCut {
    int axis = 0;
    float position = 0;
    std::uint32_t below = 0;  ///< Spots.
};

/// Parts `spots` across their longest side, near the median. The spots of a wall share a coordinate but for rounding,
/// so the plane lies a little to one side of the median's: the side that leaves the parts more alike.
SpotCut halve(std::span<Spot> spots) {
    Bounds box;
    for (const Spot& spot : spots) box.extend(to_eigen(spot.position));
    SpotCut cut{.below = static_cast<std::uint32_t>(spots.size() / 2)};
    const float gap = 1e-3f * box.sizes().maxCoeff(&cut.axis);
    const auto coordinate = [axis = cut.axis](const Spot& spot) { return spot.position[axis]; };
    std::ranges::nth_element(spots, spots.begin() + cut.below, {}, coordinate);
    const float median = cut.position = coordinate(spots[cut.below]);

    const auto count_below = [&](std::span<Spot> some, float plane) {
        return std::ranges::partition(some, [&](const Spot& spot) { return coordinate(spot) < plane; }).begin() -
               spots.begin();
    };
    const std::size_t before = count_below(spots.first(cut.below), median - gap),
                      after = count_below(spots.subspan(cut.below), median + gap);
    const bool is_before = before >= spots.size() - after;
    if (const std::size_t below = is_before ? before : after; below > 0 && below < spots.size())
        cut = {cut.axis, is_before ? median - gap : median + gap, static_cast<std::uint32_t>(below)};
    return cut;
}

}  // namespace

CellMap::CellMap(std::vector<Spot> spots) : spots_(std::move(spots)) {
    auto rest = spots_.begin();
    for (int root = 0; root < 6; ++root) {
        const auto first = static_cast<std::uint32_t>(rest - spots_.begin());
        rest = std::partition(rest, spots_.end(),
                              [&](const Spot& spot) { return normal_class(to_eigen(spot.normal)) == root; });
        build(root, {first, static_cast<std::uint32_t>(rest - spots_.begin())}, ~std::size_t{0}, 0);
    }
    first_cells_.resize(leaves_.size() + 1);
}

void CellMap::build(std::size_t node, Range spots, std::size_t parent_size, std::uint32_t family) {
    const std::span<Spot> members = std::span(spots_).subspan(spots.first, spots.last - spots.first);
    const auto first_leaf = static_cast<std::uint32_t>(leaves_.size());
    if (parent_size > family_spots) family = first_leaf;
    if (members.size() <= leaf_spots) {
        nodes_[node].index = first_leaf;
        leaves_.push_back({spots, family});
    } else {
        const SpotCut cut = halve(members);
        const std::uint32_t children = nodes_.size(), low = cut.below;
        nodes_[node] = {cut.position, static_cast<std::uint32_t>(cut.axis), children};
        nodes_.resize(children + 2);
        build(children, {spots.first, spots.first + low}, members.size(), family);
        build(children + 1, {spots.first + low, spots.last}, members.size(), family);
    }
    if (members.size() <= region_spots && parent_size > region_spots)
        regions_.push_back({first_leaf, static_cast<std::uint32_t>(leaves_.size())});
}

void CellMap::cluster_leaf(const Geometry& geometry, std::uint32_t leaf, std::vector<Cell>& cells) const {
    const Range range = leaves_[leaf].spots;
    Cell rest{.leaf = leaf,
              .members = static_cast<std::uint32_t>((std::uint64_t{1} << (range.last - range.first)) - 1)};
    const auto bit_of = [&](const Spot& spot) { return 1U << (&spot - &spots_[range.first]); };
    for (int attempt = 0; attempt < most_cells_in_leaf && std::popcount(rest.members) >= least_cell_spots; ++attempt) {
        Bounds box;
        for_each_spot(rest, [&](const Spot& spot) { box.extend(to_eigen(spot.position)); });
        const auto off_centre = [&](const Spot& spot) {
            return (to_eigen(spot.position) - box.center()).squaredNorm();
        };
        const Spot* middle = nullptr;
        for_each_spot(rest, [&](const Spot& spot) {
            if (middle == nullptr || off_centre(spot) < off_centre(*middle)) middle = &spot;
        });
        // High enough to look over bumps and round a curve, and short of the next surface.
        const Ray up{to_eigen(middle->position), to_eigen(middle->normal), anchor_reach * box.diagonal().norm()};
        const auto ceiling = geometry.intersect(up, Surfaces::all);
        Cell cell{to_vec3(up.origin + up.direction * ((ceiling ? ceiling->distance : up.length) / 2)), 0,
                  middle->normal, leaf};
        for_each_spot(rest, [&](const Spot& spot) {
            if (dot(spot.normal, cell.normal) < cell_facing ||
                !sees_anchor(geometry, to_eigen(spot.position), cell.anchor))
                return;
            cell.members |= bit_of(spot);
            cell.importance += spot.weight;
            cell.radius = std::max(cell.radius, length(spot.position - cell.anchor));
        });
        rest.members &= ~(cell.members | bit_of(*middle));
        // A few spots fall short of the edges of their surface.
        cell.radius *= 1 + 3.0f / static_cast<float>(std::popcount(cell.members) + 4);
        if (std::popcount(cell.members) >= least_cell_spots) cells.push_back(cell);
    }
}

std::vector<Cell> CellMap::cluster_region(const Geometry& geometry, Range leaves) const {
    std::vector<Cell> cells;
    for (std::uint32_t leaf = leaves.first; leaf < leaves.last; ++leaf) cluster_leaf(geometry, leaf, cells);
    for (std::uint32_t i = 0; i < cells.size(); ++i) {
        const auto leads = [&](std::uint32_t k) {
            return cells[k].leader == k && leaves_[cells[k].leaf].family == leaves_[cells[i].leaf].family &&
                   dot(cells[k].normal, cells[i].normal) >= cell_facing &&
                   sees_anchor(geometry, to_eigen(cells[i].anchor), cells[k].anchor);
        };
        while (cells[i].leader < i && !leads(cells[i].leader)) ++cells[i].leader;
    }
    return cells;
}

Stages CellMap::make_cells(const Geometry& geometry) {
    std::vector<std::vector<Cell>> of_region;
    co_yield list_stage(solve_stage, of_region, regions_.size(),
                        [&](std::size_t i) { return cluster_region(geometry, regions_[i]); });
    cells_.clear();
    for (std::size_t i = 0; i < regions_.size(); ++i) {
        const auto first = static_cast<std::uint32_t>(cells_.size());
        auto next = of_region[i].begin();
        for (std::uint32_t leaf = regions_[i].first; leaf < regions_[i].last; ++leaf) {
            for (; next != of_region[i].end() && next->leaf == leaf; ++next) cells_.emplace_back(*next).leader += first;
            first_cells_[leaf + 1] = static_cast<std::uint32_t>(cells_.size());
        }
        if (i % 64 == 0) co_yield Stages::pause();
    }
}

}  // namespace libprobe::bake
