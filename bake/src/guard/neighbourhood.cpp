#include "guard/neighbourhood.hpp"

#include <utility>

#include "space/near_faces.hpp"

namespace libprobe::bake {
namespace {

// Costs of getting a sample wrong, before its nearness to the probe multiplies them by 1 to 3. Light behind a closed
// wall is the worst, since that side may be a thousand times darker. Round a corner it is only a blurred shadow.
constexpr int visible_cost = 2, open_cell_cost = 8, sealed_cost = 16;
constexpr std::array<int, 4> shadow_costs{0, 1, 3, 4};  // By steps from the nearest visible sample.
static_assert(3 * sealed_cost <= ReachSample::max_weight);

constexpr int steps_per_cell = 3, max_hits_per_line = 16, max_judged_spaces = 8;
constexpr float hug_distance = 0.06f;  // In units of the scope.

/// A small lattice of samples over the probe's cells. Rays along its lines find the surfaces, and which samples are
/// connected through the air.
class SampleLattice {
public:
    SampleLattice(const GuardScope& scope, std::uint32_t probe) : scope_(scope) {
        result_.origin = to_eigen(scope.grid.position(probe));
        const LatticeCoordinates at = lattice_coordinates(scope.grid, probe);
        int stride = 1;
        for (int axis = 0; axis < 3; ++axis) {
            const bool solid_axis = scope.cell[axis] > 0;
            const int low = solid_axis && at[axis] > 0 ? -steps_per_cell : 0;
            const int high = solid_axis && at[axis] + 1 < scope.grid.counts[axis] ? steps_per_cell : 0;
            // Off the round numbers at which levels have their walls, and inside the grid.
            const float shift = (0.011f + 0.002f * axis) * (high > 0 ? 1 : -1);
            for (int step = low; step <= high; ++step) {
                offsets_[axis].push_back((0.985f * step / steps_per_cell + shift) * scope.cell[axis]);
            }
            centre_[axis] = -low;
            result_.bounds.min()[axis] = scope.cell[axis] * low / steps_per_cell;
            result_.bounds.max()[axis] = scope.cell[axis] * high / steps_per_cell;
            strides_[axis] = stride;
            stride *= count(axis);
        }
    }

    Neighbourhood examine(const Vector3& site) && {
        const float gap = scope_.surface_gap(result_.origin);
        const Vector3 pad = Vector3::Constant(2 * gap);
        const NearFaces faces(
            scope_.geometry,
            Bounds(result_.origin + result_.bounds.min() - pad, result_.origin + result_.bounds.max() + pad)
                .extend(site),
            2 * gap);
        if (faces.is_empty()) return std::move(result_);
        list_nodes();
        for (int axis = 0; axis < 3; ++axis) {
            for (int node = 0; node < size() && count(axis) > 1; ++node) {
                const int last = node + (count(axis) - 1) * strides_[axis];
                if (coordinate(node, axis) == 0 &&
                    faces.may_block(result_.origin + position(node), result_.origin + position(last)))
                    cast_line(node, axis);
            }
        }
        if (result_.surfaces.empty()) return std::move(result_);
        label_connected(site, faces);
        label_open_cells();
        label_sealed();
        emit_samples();
        return std::move(result_);
    }

private:
    struct Node {
        /// For the edge to the next node along each axis: metres to its first surface, and from its last to that node.
        std::array<float, 3> before{infinity, infinity, infinity}, after{};
        int cost = 0;
        bool labelled = false, buried = false;
        std::array<std::uint8_t, 3> at{};
    };

    [[nodiscard]] int size() const { return static_cast<int>(nodes_.size()); }
    [[nodiscard]] int count(int axis) const { return static_cast<int>(offsets_[axis].size()); }
    [[nodiscard]] int coordinate(int node, int axis) const { return nodes_[node].at[axis]; }
    [[nodiscard]] bool cut(int node, int axis) const { return nodes_[node].before[axis] != infinity; }

    [[nodiscard]] Vector3 position(int node) const {
        return {offsets_[0][coordinate(node, 0)], offsets_[1][coordinate(node, 1)], offsets_[2][coordinate(node, 2)]};
    }

    void list_nodes() {
        nodes_.reserve(offsets_[0].size() * offsets_[1].size() * offsets_[2].size());
        const auto count = [this](std::size_t axis) { return static_cast<std::uint8_t>(offsets_[axis].size()); };
        for (std::uint8_t z = 0; z < count(2); ++z) {
            for (std::uint8_t y = 0; y < count(1); ++y) {
                for (std::uint8_t x = 0; x < count(0); ++x) nodes_.push_back({.at{x, y, z}});
            }
        }
    }

    void cast_line(int first, int axis) {
        const std::vector<float>& offsets = offsets_[axis];
        const float gap = scope_.surface_gap(result_.origin);
        const float end = offsets.back() + gap;
        Vector3 at = position(first) - Vector3::Unit(axis) * gap;
        int edge = 0;
        for (int hits = 0; hits < max_hits_per_line && at[axis] < end; ++hits) {
            const Ray ray{result_.origin + at, Vector3::Unit(axis), end - at[axis]};
            const auto hit = scope_.geometry.intersect(ray, Surfaces::solid);
            if (!hit) return;
            at[axis] += hit->distance;
            while (edge + 2 < count(axis) && at[axis] > offsets[edge + 1]) ++edge;
            Node& node = nodes_[first + edge * strides_[axis]];
            node.before[axis] = std::min(node.before[axis], at[axis] - offsets[edge]);
            node.after[axis] = offsets[edge + 1] - at[axis];
            // Two lines may disagree on which side of a surface a node lies, and it would then join the two.
            node.labelled |= at[axis] - offsets[edge] < gap;
            nodes_[first + (edge + 1) * strides_[axis]].labelled |= node.after[axis] < 2 * gap;
            result_.surfaces.push_back({at, hit->normal});
            at[axis] += gap;
        }
    }

    /// Appends to `found` the unlabelled nodes that uncut edges join to `node`, and marks them labelled.
    void add_joined(int node, std::vector<int>& found) {
        const auto add = [&](int other) {
            if (!std::exchange(nodes_[other].labelled, true)) found.push_back(other);
        };
        for (int axis = 0; axis < 3; ++axis) {
            const int at = coordinate(node, axis), stride = strides_[axis];
            if (at > 0 && !cut(node - stride, axis)) add(node - stride);
            if (at + 1 < count(axis) && !cut(node, axis)) add(node + stride);
        }
    }

    /// The nodes that are joined through the air to any that the site sees close by. No others need a ray.
    template <class Sees>
    std::vector<int> joined_to_site(const Vector3& site, const Sees& sees) {
        const Vector3 offset = site - result_.origin;
        std::vector<int> joined;
        for (const float steps : {1.0f, float{2 * steps_per_cell}}) {
            const Vector3 reach = scope_.cell * (1.1f * steps / steps_per_cell);
            for (int node = 0; node < size(); ++node) {
                if (nodes_[node].labelled || ((position(node) - offset).cwiseAbs().array() > reach.array()).any() ||
                    !sees(node))
                    continue;
                nodes_[node].labelled = true;
                joined.push_back(node);
                for (std::size_t i = joined.size() - 1; i < joined.size(); ++i) add_joined(joined[i], joined);
            }
            if (!joined.empty()) break;
        }
        for (const int node : joined) nodes_[node].labelled = false;
        return joined;
    }

    /// What the site sees, and then the shadows that open onto that, step by step.
    void label_connected(const Vector3& site, const NearFaces& faces) {
        const auto sees = [&](int node) {
            const Vector3 point = result_.origin + position(node);
            return !faces.may_block(site, point) || !scope_.blocked(site, point);
        };
        std::vector<int> layer, next;
        for (const int node : joined_to_site(site, sees)) {
            if (!sees(node)) continue;
            nodes_[node].cost = visible_cost;
            nodes_[node].labelled = true;
            layer.push_back(node);
        }
        for (std::size_t steps = 1; !layer.empty(); ++steps) {
            next.clear();
            for (const int node : layer) add_joined(node, next);
            for (const int node : next) nodes_[node].cost = -shadow_costs[std::min(steps, shadow_costs.size() - 1)];
            layer.swap(next);
        }
    }

    /// Bit k is set if the node lies in, or on the boundary of, the cell on the side k of the lattice point.
    [[nodiscard]] unsigned cells_of(int node) const {
        constexpr std::array<unsigned, 3> high_side{0xaa, 0xcc, 0xf0};
        unsigned cells = 0xff;
        for (int axis = 0; axis < 3; ++axis) {
            const int side = coordinate(node, axis) - centre_[axis];
            if (side > 0 || centre_[axis] == 0) cells &= high_side[axis];
            if (side < 0 || (centre_[axis] > 0 && centre_[axis] + 1 == count(axis))) cells &= ~high_side[axis];
        }
        return cells;
    }

    /// A cell that the probe sees whole should stay trilinear.
    void label_open_cells() {
        unsigned shadowed = 0;
        for (int node = 0; node < size(); ++node) shadowed |= nodes_[node].cost > 0 ? 0 : cells_of(node);
        for (int node = 0; node < size(); ++node) {
            if (cells_of(node) & ~shadowed) nodes_[node].cost = open_cell_cost;
        }
    }

    /// Each space that is cut off from the site is either a solid, which needs no plane, or the far side of a wall.
    void label_sealed() {
        std::vector<std::vector<int>> spaces;
        for (int node = 0; node < size(); ++node) {
            if (std::exchange(nodes_[node].labelled, true)) continue;
            std::vector<int>& space = spaces.emplace_back(1, node);
            for (std::size_t i = 0; i < space.size(); ++i) add_joined(space[i], space);
        }
        std::ranges::stable_sort(spaces, std::greater{}, &std::vector<int>::size);
        for (std::size_t i = 0; i < spaces.size(); ++i) {
            const std::vector<int>& space = spaces[i];
            const bool judged = i < max_judged_spaces;
            const bool solid = judged && scope_.is_buried(result_.origin + position(space[space.size() / 2]));
            for (const int node : space) {
                nodes_[node].buried = solid;
                nodes_[node].cost = solid ? 0 : judged ? -sealed_cost : -shadow_costs.back();
            }
        }
    }

    void emit(int node, const Vector3& at) {
        if (result_.samples.size() == Neighbourhood::max_samples) return;
        float trilinear_weight = 1;
        for (int axis = 0; axis < 3; ++axis) {
            if (scope_.cell[axis] > 0) trilinear_weight *= std::max(0.0f, 1 - std::abs(at[axis]) / scope_.cell[axis]);
        }
        const float weight = static_cast<float>(nodes_[node].cost) * (1 + 2 * std::sqrt(trilinear_weight));
        result_.samples.push_back({at, static_cast<int>(std::lround(weight)), nodes_[node].buried,
                                   nodes_[node].cost == -sealed_cost ? trilinear_weight : 0});
    }

    /// The nodes, and then points on either side of each surface, so that a plane on the wall beats one near it.
    void emit_samples() {
        result_.samples.reserve(Neighbourhood::max_samples);
        for (int node = 0; node < size(); ++node) emit(node, position(node));
        const float hug = hug_distance * scope_.unit;
        for (int node = 0; node < size(); ++node) {
            for (int axis = 0; axis < 3; ++axis) {
                if (!cut(node, axis)) continue;
                const int next = node + strides_[axis];
                const float before = nodes_[node].before[axis] - hug, after = nodes_[node].after[axis] - hug;
                if (before > 0 && nodes_[node].cost != 0) emit(node, position(node) + Vector3::Unit(axis) * before);
                if (after > 0 && nodes_[next].cost != 0) emit(next, position(next) - Vector3::Unit(axis) * after);
            }
        }
    }

    const GuardScope& scope_;
    std::array<std::vector<float>, 3> offsets_;  ///< Metres from the lattice point.
    std::array<int, 3> strides_{}, centre_{};
    std::vector<Node> nodes_;
    Neighbourhood result_;
};

}  // namespace

Neighbourhood examine_neighbourhood(const GuardScope& scope, std::uint32_t probe, const Vector3& site) {
    return SampleLattice(scope, probe).examine(site);
}

}  // namespace libprobe::bake
