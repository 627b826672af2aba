#include "guiding/bright_patches.hpp"

#include <queue>
#include <utility>

namespace libprobe::bake {
namespace {

constexpr std::size_t most_patches = 256, fewest_patch_points = 6;

// In nats a point. Each probe has to learn which patches it can see, so a cut must earn the patch that it adds.
constexpr double least_cut_gain = 0.5;

struct PointCluster {
    Bounds box;
    double flux = 0;
    std::size_t count = 0;

    void add(const PointCluster& other) {
        box.extend(other.box);
        flux += other.flux;
        count += other.count;
    }
    void add(const LitPoint& point) { add({Bounds(point.position), point.flux, 1}); }

    [[nodiscard]] double cross_section() const {
        const Eigen::Vector3d s = box.sizes().cast<double>();
        return s.x() * s.y() + s.y() * s.z() + s.z() * s.x() + 1e-3 * s.squaredNorm() + 1e-30;
    }
    /// Of the points, if their light were spread evenly over the box.
    [[nodiscard]] double log_likelihood() const { return flux * std::log(flux / cross_section()); }
};

struct PatchCut {
    int axis = -1;
    float position = 0;
    double gain = 0;
};

/// The plane that best parts bright from dim and full from empty, or else halves a side that is long beside the scene.
PatchCut best_cut(std::span<const LitPoint> points, const PointCluster& whole, float scene_size) {
    constexpr int bins = 16;
    PatchCut best;
    const Vector3 low = whole.box.min(), size = whole.box.sizes();
    for (int axis = 0; axis < 3; ++axis) {
        if (!(size[axis] > 1e-3f * size.maxCoeff())) continue;
        std::array<PointCluster, bins> above;
        for (const LitPoint& point : points) {
            above[std::min(bins - 1, static_cast<int>((point.position[axis] - low[axis]) / size[axis] * bins))].add(
                point);
        }
        std::array<PointCluster, bins> below = above;
        for (int i = 1; i < bins; ++i) below[i].add(below[i - 1]), above[bins - 1 - i].add(above[bins - i]);
        for (int i = 1; i < bins; ++i) {
            if (std::min(below[i - 1].count, above[i].count) < fewest_patch_points) continue;
            const float at = static_cast<float>(i) / bins, evenness = 4 * at * (1 - at) * size[axis] / scene_size;
            const double gain =
                (below[i - 1].log_likelihood() + above[i].log_likelihood() - whole.log_likelihood()) / whole.flux +
                2 * evenness - least_cut_gain;
            if (gain > best.gain) best = {axis, low[axis] + at * size[axis], gain};
        }
    }
    return best;
}

std::optional<Patch> fit_patch(std::span<const LitPoint> points, const PointCluster& cluster) {
    if (cluster.count < fewest_patch_points) return std::nullopt;
    // A few points fall short of the edges of their surface, and a flat box would have no volume to sample.
    const Vector3 tight = cluster.box.sizes();
    const float least = 0.002f * tight.maxCoeff() + 0x1p-18f * cluster.box.center().cwiseAbs().maxCoeff();
    const Vector3 margin = (tight / static_cast<float>(cluster.count)).cwiseMax(least);
    Patch patch{{cluster.box.min() - margin, cluster.box.max() + margin}, Vector3::Zero()};
    if (!std::isnormal(patch.box.volume())) return std::nullopt;
    for (const LitPoint& point : points) patch.normal += point.normal * static_cast<float>(point.flux / cluster.flux);
    patch.area = patch.box.volume() / patch.box.sizes().minCoeff();
    patch.radiance = static_cast<float>(cluster.flux / (pi * patch.area));
    return patch;
}

}  // namespace

float Patch::density(const Vector3& origin, const Vector3& direction) const {
    float near = 0, far = infinity;
    for (int axis = 0; axis < 3; ++axis) {
        const float inverse = 1 / direction[axis];
        const float a = (box.min()[axis] - origin[axis]) * inverse, b = (box.max()[axis] - origin[axis]) * inverse;
        near = std::max(near, std::min(a, b));
        far = std::min(far, std::max(a, b));
    }
    // The box's volume within a thin cone about the ray is (far^3 - near^3) / 3 for each steradian.
    return far > near ? (far - near) * (far * far + far * near + near * near) / (3 * box.volume()) : 0;
}

bool Patch::faces(const Vector3& direction) const {
    const float away = normal.dot(direction);
    return away < 0 || away * away < 0.5f * (1 - normal.squaredNorm());
}

BrightPatches::BrightPatches(std::vector<LitPoint> points) {
    struct Leaf {
        std::size_t node;
        std::span<LitPoint> points;
        PointCluster cluster;
        PatchCut cut;
        double priority = 0;

        bool operator<(const Leaf& other) const { return priority < other.priority; }
    };
    Bounds lit;
    for (const LitPoint& point : points) lit.extend(point.position);
    std::priority_queue<Leaf> leaves;
    const auto add_leaf = [&](std::size_t node, std::span<LitPoint> members) {
        Leaf leaf{node, members};
        for (const LitPoint& point : members) leaf.cluster.add(point);
        if (!members.empty()) leaf.cut = best_cut(members, leaf.cluster, lit.sizes().maxCoeff());
        // A root of the flux, so that dim corners get patches too: they are what the darkest probes see.
        leaf.priority = leaf.cut.gain * std::sqrt(leaf.cluster.flux);
        leaves.push(leaf);
    };
    const auto take_first = [](std::span<LitPoint>& members, const auto& belongs) {
        const std::size_t count = std::partition(members.begin(), members.end(), belongs) - members.begin();
        return std::exchange(members, members.subspan(count)).first(count);
    };

    std::span<LitPoint> rest = points;
    for (int root = 0; root < 6; ++root) {
        add_leaf(root, take_first(rest, [&](const LitPoint& point) { return normal_class(point.normal) == root; }));
    }
    while (leaves.size() < most_patches && leaves.top().priority > 0) {
        Leaf leaf = leaves.top();
        leaves.pop();
        const std::size_t first = nodes_.size();
        nodes_.resize(first + 2);
        nodes_[leaf.node] = {leaf.cut.position, leaf.cut.axis, static_cast<std::int32_t>(first)};
        add_leaf(first, take_first(leaf.points, [&](const LitPoint& point) {
                     return point.position[leaf.cut.axis] < leaf.cut.position;
                 }));
        add_leaf(first + 1, leaf.points);
    }

    double flux = 0, log_radiance = 0;
    for (; !leaves.empty(); leaves.pop()) {
        const Leaf& leaf = leaves.top();
        const auto patch = fit_patch(leaf.points, leaf.cluster);
        if (!patch || !std::isnormal(patch->radiance)) continue;
        nodes_[leaf.node].index = static_cast<std::int32_t>(patches_.size());
        patches_.push_back(*patch);
        flux += leaf.cluster.flux;
        log_radiance += leaf.cluster.flux * std::log(patch->radiance);
    }
    if (flux > 0) typical_radiance_ = static_cast<float>(std::exp(log_radiance / flux));
}

std::optional<std::uint32_t> BrightPatches::find(const Vector3& position, const Vector3& normal) const {
    const Node* node = &nodes_[normal_class(normal)];
    while (node->axis >= 0) node = &nodes_[node->index + (position[node->axis] < node->split ? 0 : 1)];
    if (node->index < 0 || !patches_[node->index].box.contains(position)) return std::nullopt;
    return node->index;
}

}  // namespace libprobe::bake
