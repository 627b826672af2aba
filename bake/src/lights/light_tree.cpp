#include "lights/light_tree.hpp"

#include <numeric>

#include "math/sampling.hpp"

namespace libprobe::bake {
namespace {

LightBounds merge_lights(std::span<const LightBounds> parts) {
    LightBounds all{.axis = Vector3::Zero(), .spread = 0, .beam = 0, .range = 0, .softness = infinity};
    for (const LightBounds& part : parts) {
        all.box.extend(part.box);
        all.intensity += part.intensity;
        all.axis += part.axis;
        all.beam = std::max(all.beam, part.beam);
        all.range = std::max(all.range, part.range);
        all.softness = std::min(all.softness, part.softness);
    }
    all.axis = all.axis.norm() > 1e-3f ? all.axis.normalized() : Vector3::UnitY();
    for (const LightBounds& part : parts) {
        const float angle = std::atan2(all.axis.cross(part.axis).norm(), all.axis.dot(part.axis));
        all.spread = std::min(pi, std::max(all.spread, angle + part.spread));
    }
    return all;
}

/// Reorders `group` into two parts that are compact and of similar size, and returns the size of the first.
std::size_t split_lights(std::span<const LightBounds> lights, std::span<std::uint32_t> group) {
    Bounds centres;
    for (const std::uint32_t light : group) centres.extend(lights[light].box.center());
    int axis = 0;
    centres.sizes().maxCoeff(&axis);
    const auto coordinate = [&](std::uint32_t light) { return lights[light].box.center()[axis]; };
    // The middle of the box tends to fall in the gap between two fixtures; the median bounds the depth.
    const auto is_below = [&](std::uint32_t light) { return coordinate(light) < centres.center()[axis]; };
    const std::size_t first = std::partition(group.begin(), group.end(), is_below) - group.begin();
    if (std::min(first, group.size() - first) > group.size() / 32) return first;
    std::ranges::nth_element(group, group.begin() + group.size() / 2, {}, coordinate);
    return group.size() / 2;
}

}  // namespace

LightTree::LightTree(std::span<const LightBounds> lights) : slots_(lights.size()) {
    std::vector<std::uint32_t> order(lights.size());
    std::iota(order.begin(), order.end(), 0);
    if (!lights.empty()) build(lights, order, 0);
}

LightBounds LightTree::build(std::span<const LightBounds> lights, std::span<std::uint32_t> group, std::uint32_t slot) {
    std::vector<std::span<std::uint32_t>> parts{group};
    while (parts.size() < std::min<std::size_t>(width, group.size())) {
        auto& largest = *std::ranges::max_element(parts, {}, &std::span<std::uint32_t>::size);
        const std::span<std::uint32_t> whole = largest;
        largest = whole.first(split_lights(lights, whole));
        parts.push_back(whole.subspan(largest.size()));
    }

    const auto index = static_cast<std::uint32_t>(nodes_.size());
    nodes_.emplace_back();
    Node node{.slot = slot};
    std::vector<LightBounds> children;
    for (std::uint32_t lane = 0; lane < width; ++lane) {
        LightBounds child{.box = to_eigen(Box{}), .softness = 1};  // Spare lanes are dark.
        if (lane < parts.size() && parts[lane].size() == 1) {
            node.children[lane] = ~static_cast<std::int32_t>(parts[lane][0]);
            slots_[parts[lane][0]] = width * index + lane;
            child = children.emplace_back(lights[parts[lane][0]]);
        } else if (lane < parts.size()) {
            node.children[lane] = static_cast<std::int32_t>(nodes_.size());
            child = children.emplace_back(build(lights, parts[lane], width * index + lane));
        }
        node.x[lane] = child.box.center().x(), node.y[lane] = child.box.center().y(),
        node.z[lane] = child.box.center().z();
        node.radius[lane] = child.box.diagonal().norm() / 2;
        node.intensity[lane] = child.intensity;
        node.softness_squared[lane] = std::pow(std::max({child.softness, node.radius[lane] / 2, 1e-6f}), 2.0f);
        node.range[lane] = child.range + node.radius[lane];
        node.axis_x[lane] = child.axis.x(), node.axis_y[lane] = child.axis.y(), node.axis_z[lane] = child.axis.z();
        node.cos_spread[lane] = std::cos(child.spread), node.sin_spread[lane] = std::max(0.0f, std::sin(child.spread));
        node.cos_beam[lane] = std::cos(child.beam);
        node.oriented |= child.spread < pi;
    }
    LightBounds all = merge_lights(children);
    constexpr float alike_spread = 0.2f;
    const bool shine_alike =
        (!node.oriented || all.spread < alike_spread) && all.range == infinity &&
        std::ranges::all_of(children, [&](const LightBounds& child) { return child.beam == all.beam; });
    node.centre = all.box.center();
    node.far_squared = shine_alike ? 2 * all.box.diagonal().squaredNorm() : infinity;
    nodes_[index] = node;
    return all;
}

// Written as plain loops without branches, which the compiler turns into SIMD.
LightTree::Lanes LightTree::Node::weigh(const Vector3& position, const Vector3& normal) const {
    if ((position - centre).squaredNorm() > far_squared) return intensity;
    const auto sine = [](float cosine) { return std::sqrt(std::max(0.0f, 1 - cosine * cosine)); };
    // cos(max(0, a - b))
    const auto cos_gap = [](float cos_a, float sin_a, float cos_b, float sin_b) {
        const float cosine = cos_a * cos_b + sin_a * sin_b;
        return cos_a > cos_b ? 1.0f : cosine;
    };
    const float least_received = normal.isZero() ? 1 : 0;
    Lanes weight, cos_size, sin_size, cos_off_axis;
#pragma omp simd
    for (int i = 0; i < width; ++i) {
        const float dx = x[i] - position.x(), dy = y[i] - position.y(), dz = z[i] - position.z();
        const float squared = dx * dx + dy * dy + dz * dz + 1e-30f, distance = std::sqrt(squared),
                    inverse = 1 / distance;
        // The half angle that the child's bounding sphere fills: everything, from inside it.
        const float sin_fill = radius[i] * inverse, cos_fill = sine(sin_fill);
        sin_size[i] = sin_fill < 1 ? sin_fill : 0.0f;
        cos_size[i] = sin_fill < 1 ? cos_fill : -2.0f;
        cos_off_axis[i] = -(dx * axis_x[i] + dy * axis_y[i] + dz * axis_z[i]) * inverse;
        const float cos_in = (dx * normal.x() + dy * normal.y() + dz * normal.z()) * inverse;
        const float received = std::max(least_received, cos_gap(cos_in, sine(cos_in), cos_size[i], sin_size[i]));
        // Every load stays outside the conditions, or GCC 12 leaves the whole loop scalar.
        const float in_range = distance < range[i] ? received : 0.0f, softness = softness_squared[i];
        weight[i] = intensity[i] * in_range / std::max(squared, softness);
    }
    if (!oriented) return weight;
#pragma omp simd
    for (int i = 0; i < width; ++i) {
        const float cos_out = cos_gap(cos_off_axis[i], sine(cos_off_axis[i]), cos_spread[i], sin_spread[i]);
        const float emitted = cos_gap(cos_out, sine(cos_out), cos_size[i], sin_size[i]);
        weight[i] *= emitted > cos_beam[i] ? std::max(emitted, 0.01f) : 0.0f;
    }
    return weight;
}

std::optional<LightTree::Choice> LightTree::choose(const Vector3& position, const Vector3& normal, float u) const {
    if (nodes_.empty()) return std::nullopt;
    float probability = 1;
    double remainder = u;
    for (std::int32_t index = 0;;) {
        const Node& node = nodes_[index];
        const Lanes weight = node.weigh(position, normal);
        std::array<double, width + 1> below{};
        for (int i = 0; i < width; ++i) below[i + 1] = below[i] + weight[i];
        if (!(below[width] > 0 && below[width] < infinity)) return std::nullopt;

        const double target = std::min(remainder, 1 - 1e-12) * below[width];
        int lane = 0;
        for (int i = 1; i < width; ++i) lane += below[i] <= target ? 1 : 0;
        remainder = (target - below[lane]) / weight[lane];
        probability *= static_cast<float>(weight[lane] / below[width]);
        index = node.children[lane];
        if (index < 0)
            return Choice{static_cast<std::uint32_t>(~index), probability,
                          std::min(static_cast<float>(remainder), below_one)};
    }
}

float LightTree::probability(std::uint32_t light, const Vector3& position, const Vector3& normal) const {
    float probability = 1;
    for (std::uint32_t slot = slots_[light];; slot = nodes_[slot / width].slot) {
        const Lanes weight = nodes_[slot / width].weigh(position, normal);
        if (!(weight[slot % width] > 0)) return 0;
        probability *= weight[slot % width] / weight.sum();
        if (slot < width) return probability;
    }
}

}  // namespace libprobe::bake
