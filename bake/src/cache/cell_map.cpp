#include "cache/cell_map.hpp"

namespace libprobe::bake {
namespace {

/// At most.
constexpr std::size_t leaf_samples = 32, family_samples = 4 * leaf_samples, region_samples = 8 * leaf_samples;
/// Samples that fit none of them are left out, as in foliage. Rays that land there go on as paths.
constexpr int most_cells_in_leaf = 4, least_cell_samples = 4;
/// An anchor is half this share of its cell's size above the surface, or half way to the next.
constexpr float anchor_reach = 0.4f;

struct SampleCut {
    int axis = 0;
    float position = 0;
    std::uint32_t below = 0;  ///< Samples.
};

/// Parts `samples` across their longest side, near the median. The samples of a wall share a coordinate but for
/// rounding, so the plane lies a little to one side of the median's: the side that leaves the parts more alike.
SampleCut halve(std::span<SurfaceSample> samples) {
    Bounds box;
    for (const SurfaceSample& sample : samples) box.extend(to_eigen(sample.position));
    SampleCut cut{.below = static_cast<std::uint32_t>(samples.size() / 2)};
    const float gap = 1e-3f * box.sizes().maxCoeff(&cut.axis);
    const auto coordinate = [axis = cut.axis](const SurfaceSample& sample) { return sample.position[axis]; };
    std::ranges::nth_element(samples, samples.begin() + cut.below, {}, coordinate);
    const float median = cut.position = coordinate(samples[cut.below]);

    const auto count_below = [&](std::span<SurfaceSample> some, float plane) {
        return std::ranges::partition(some, [&](const SurfaceSample& sample) { return coordinate(sample) < plane; })
                   .begin() -
               samples.begin();
    };
    const std::size_t before = count_below(samples.first(cut.below), median - gap),
                      after = count_below(samples.subspan(cut.below), median + gap);
    const bool is_before = before >= samples.size() - after;
    if (const std::size_t below = is_before ? before : after; below > 0 && below < samples.size())
        cut = {cut.axis, is_before ? median - gap : median + gap, static_cast<std::uint32_t>(below)};
    return cut;
}

}  // namespace

CellMap::CellMap(std::vector<SurfaceSample> samples) : samples_(std::move(samples)) {
    auto rest = samples_.begin();
    for (int root = 0; root < 6; ++root) {
        const auto first = static_cast<std::uint32_t>(rest - samples_.begin());
        rest = std::partition(rest, samples_.end(), [&](const SurfaceSample& sample) {
            return normal_class(to_eigen(sample.normal)) == root;
        });
        build(root, {first, static_cast<std::uint32_t>(rest - samples_.begin())}, ~std::size_t{0}, 0);
    }
    first_cells_.resize(leaves_.size() + 1);
}

void CellMap::build(std::size_t node, Range samples, std::size_t parent_size, std::uint32_t family) {
    const std::span<SurfaceSample> members = std::span(samples_).subspan(samples.first, samples.last - samples.first);
    const auto first_leaf = static_cast<std::uint32_t>(leaves_.size());
    if (parent_size > family_samples) family = first_leaf;
    if (members.size() <= leaf_samples) {
        nodes_[node].index = first_leaf;
        leaves_.push_back({samples, family});
    } else {
        const SampleCut cut = halve(members);
        const std::uint32_t children = nodes_.size(), low = cut.below;
        nodes_[node] = {cut.position, static_cast<std::uint32_t>(cut.axis), children};
        nodes_.resize(children + 2);
        build(children, {samples.first, samples.first + low}, members.size(), family);
        build(children + 1, {samples.first + low, samples.last}, members.size(), family);
    }
    if (members.size() <= region_samples && parent_size > region_samples)
        regions_.push_back({first_leaf, static_cast<std::uint32_t>(leaves_.size())});
}

void CellMap::cluster_leaf(const Geometry& geometry, std::uint32_t leaf, std::vector<Cell>& cells) const {
    const Range range = leaves_[leaf].samples;
    Cell rest{.leaf = leaf,
              .members = static_cast<std::uint32_t>((std::uint64_t{1} << (range.last - range.first)) - 1)};
    const auto bit_of = [&](const SurfaceSample& sample) { return 1U << (&sample - &samples_[range.first]); };
    for (int attempt = 0; attempt < most_cells_in_leaf && std::popcount(rest.members) >= least_cell_samples;
         ++attempt) {
        Bounds box;
        for_each_sample(rest, [&](const SurfaceSample& sample) { box.extend(to_eigen(sample.position)); });
        const auto off_centre = [&](const SurfaceSample& sample) {
            return (to_eigen(sample.position) - box.center()).squaredNorm();
        };
        const SurfaceSample* middle = nullptr;
        for_each_sample(rest, [&](const SurfaceSample& sample) {
            if (middle == nullptr || off_centre(sample) < off_centre(*middle)) middle = &sample;
        });
        // High enough to look over bumps and round a curve, and short of the next surface.
        const Ray up{to_eigen(middle->position), to_eigen(middle->normal), anchor_reach * box.diagonal().norm()};
        const auto ceiling = geometry.intersect(up, Surfaces::all);
        Cell cell{to_vec3(up.origin + up.direction * ((ceiling ? ceiling->distance : up.length) / 2)), 0,
                  middle->normal, leaf};
        for_each_sample(rest, [&](const SurfaceSample& sample) {
            if (dot(sample.normal, cell.normal) < cell_facing ||
                !sees_anchor(geometry, to_eigen(sample.position), cell.anchor))
                return;
            cell.members |= bit_of(sample);
            cell.importance += sample.weight;
            cell.radius = std::max(cell.radius, length(sample.position - cell.anchor));
        });
        rest.members &= ~(cell.members | bit_of(*middle));
        // A few samples fall short of the edges of their surface.
        cell.radius *= 1 + 3.0f / static_cast<float>(std::popcount(cell.members) + 4);
        if (std::popcount(cell.members) >= least_cell_samples) cells.push_back(cell);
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
