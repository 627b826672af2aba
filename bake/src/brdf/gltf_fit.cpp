#include "brdf/gltf_fit.hpp"

namespace libprobe::bake {

/// At one roughness the material is linear in its colour and in its metalness. So a black and a white one of each kind
/// give all the others, and only the roughness needs the BRDF itself.
GltfFit fit_gltf(std::span<const BrdfPair> pairs) {
    constexpr int roughness_steps = 50, metallic_steps = 10;
    const auto count = static_cast<Eigen::Index>(pairs.size());
    Eigen::ArrayX3f wanted(count, 3);
    for (Eigen::Index i = 0; i < count; ++i) wanted.row(i) = pairs[i].drawn.weight;
    GltfFit best{.error = wanted.sum() > 0 ? infinity : 0};
    for (int step = 1; step <= roughness_steps; ++step) {
        const float roughness = static_cast<float>(step) / roughness_steps;
        const PbrBsdf plain({0, 1, 0}, 0, roughness), metal({0, 1, 0}, 1, roughness);
        Eigen::ArrayX2f of_plain(count, 2), of_metal(count, 2);  // Black, and white.
        for (Eigen::Index i = 0; i < count; ++i) {
            const auto& [wo, drawn] = pairs[i];
            of_plain.row(i) = plain.evaluate(wo, drawn.wi).value.head<2>() / drawn.pdf;
            of_metal.row(i) = metal.evaluate(wo, drawn.wi).value.head<2>() / drawn.pdf;
        }
        for (int share = 0; share <= metallic_steps; ++share) {
            const float metallic = static_cast<float>(share) / metallic_steps;
            const Eigen::ArrayX2f mixed = of_plain + (of_metal - of_plain) * metallic;
            const Eigen::ArrayXf gain = mixed.col(1) - mixed.col(0);
            Color color;
            float missed = 0;
            for (int c = 0; c < 3; ++c) {
                color[c] = std::clamp((wanted.col(c).sum() - mixed.col(0).sum()) / gain.sum(), 0.0f, 1.0f);
                missed += (mixed.col(0) + gain * color[c] - wanted.col(c)).abs().sum();
            }
            if (const float error = missed / wanted.sum(); error < best.error)
                best = {to_rgb(color), metallic, roughness, error};
        }
    }
    return best;
}

}  // namespace libprobe::bake
