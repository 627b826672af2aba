#include "core/ggx.hpp"

namespace libprobe {
namespace {

/// Integrates over visible normals on a Fibonacci lattice, where each sample weighs F G2 / G1.
std::array<float, 2> integrate_split_sum(float n_dot_v, float roughness) {
    constexpr int samples = 377, stride = 233;
    const float alpha = roughness * roughness, masking = smith_term(n_dot_v, alpha);
    const Vec3 wo{std::sqrt(1 - n_dot_v * n_dot_v), 0, n_dot_v};
    float scale = 0, bias = 0;
    for (int i = 0; i < samples; ++i) {
        const float u = (static_cast<float>(i * stride % samples) + 0.5f) / samples;
        const Vec3 h = sample_visible_normal(wo, alpha, u, (static_cast<float>(i) + 0.5f) / samples);
        const float v_dot_h = dot(wo, h), n_dot_l = 2 * v_dot_h * h.z - n_dot_v;
        if (n_dot_l <= 0) continue;
        const float weight = n_dot_l * (n_dot_v + masking) / (n_dot_l * masking + n_dot_v * smith_term(n_dot_l, alpha));
        scale += weight * (1 - schlick_weight(v_dot_h));
        bias += weight * schlick_weight(v_dot_h);
    }
    return {scale / samples, bias / samples};
}

}  // namespace

std::span<const std::array<float, 2>> split_sum_table() noexcept {
    static const auto table = [] {
        std::array<std::array<float, 2>, std::size_t{split_sum_size} * split_sum_size> texels{};
        const auto centre = [](int i) { return (static_cast<float>(i) + 0.5f) / split_sum_size; };
        for (int y = 0; y < split_sum_size; ++y) {
            for (int x = 0; x < split_sum_size; ++x) {
                texels[y * split_sum_size + x] = integrate_split_sum(centre(x), centre(y));
            }
        }
        return texels;
    }();
    return table;
}

std::array<float, 2> split_sum(float n_dot_v, float roughness) noexcept {
    const auto coordinate = [](float value) {
        const float texel = value * split_sum_size - 0.5f;
        return texel > 0 ? std::min(texel, split_sum_size - 1.0f) : 0.0f;
    };
    const float x = coordinate(n_dot_v), y = coordinate(roughness);
    const int column = std::min(static_cast<int>(x), split_sum_size - 2);
    const int row = std::min(static_cast<int>(y), split_sum_size - 2);
    const float fx = x - static_cast<float>(column), fy = y - static_cast<float>(row);
    const std::array<float, 2>* above = &split_sum_table()[row * split_sum_size + column];
    const std::array<float, 2>* below = above + split_sum_size;
    const auto blend = [&](int k) {
        return (above[0][k] * (1 - fx) + above[1][k] * fx) * (1 - fy) +
               (below[0][k] * (1 - fx) + below[1][k] * fx) * fy;
    };
    return {blend(0), blend(1)};
}

}  // namespace libprobe
