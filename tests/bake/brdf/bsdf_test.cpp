#include "brdf/bsdf.hpp"

#include "bake/brdf/chi_square.hpp"
#include "core/ggx.hpp"

namespace {

/// What the surface reflects of a white furnace, from a lattice of `samples` points.
float furnace(const PbrBsdf& bsdf, const Vector3& wo, int samples = 1 << 13) {
    double sum = 0;
    for (int i = 0; i < samples; ++i) {
        Sampler sampler(3, i);
        const Vector2 u = sampler.next_2d();
        if (const auto sample = bsdf.sample(wo, sampler.next_1d(), u)) sum += sample->weight.maxCoeff();
    }
    return static_cast<float>(sum / samples);
}

}  // namespace

TEST_CASE("the BSDF's samples follow its pdf", "[statistical]") {
    const float metallic = GENERATE(0.0f, 1.0f), roughness = GENERATE(0.35f, 0.9f), cosine = GENERATE(0.95f, 0.3f);
    CAPTURE(metallic, roughness, cosine);
    const PbrBsdf bsdf(Color(0.3f, 0.2f, 0.1f), metallic, roughness);
    const Vector3 wo = at_cosine(cosine);

    // At 4 sigma, one of the 8 cases fails by chance for 1 seed in 4,000.
    CHECK(chi_square_sigmas(bsdf, wo) < 4);
}

TEST_CASE("a white furnace shows that the BSDF never gains energy") {
    const float metallic = GENERATE(0.0f, 0.5f, 1.0f), roughness = GENERATE(0.0f, 0.07f, 0.2f, 0.5f, 1.0f);
    for (const float cosine : {0.003f, 0.02f, 0.07f, 0.2f, 0.5f, 1.0f}) {
        CAPTURE(metallic, roughness, cosine);
        const float albedo = furnace(PbrBsdf(Color::Ones(), metallic, roughness), at_cosine(cosine), 1 << 12);
        CHECK(albedo < 1.002f);
        if (metallic == 0 && cosine >= 0.2f) CHECK(albedo > 0.93f);
        if (metallic == 1 && roughness == 0 && cosine >= 0.02f) CHECK(albedo > 0.995f);
    }
}

TEST_CASE("the specular lobe has the albedo of its closed forms") {
    // At alpha = 1, D = 1 / pi and G2 = 2 cos_o cos_i / (cos_o + cos_i), which integrates to 1 - c ln(1 + 1 / c).
    for (const float c : {0.2f, 0.5f, 0.9f}) {
        const float rough = 1 - c * std::log(1 + 1 / c);
        CHECK_THAT(furnace(PbrBsdf(Color::Ones(), 1, 1), at_cosine(c)), WithinAbs(rough, 0.002));
        // The table's last row is at a roughness of 63 / 64.
        const auto [scale, bias] = split_sum(c, 1);
        CHECK_THAT(scale + bias, WithinAbs(rough, 0.025));
        const float fresnel = 0.04f + 0.96f * std::pow(1 - c, 5.0f);
        CHECK_THAT(furnace(PbrBsdf(Color::Zero(), 0, 0), at_cosine(c)), WithinAbs(fresnel, 0.001));
    }
}

TEST_CASE("the BSDF is reciprocal") {
    Dice dice;
    for (int i = 0; i < 200; ++i) {
        const float metallic = dice.between(0, 1);
        const PbrBsdf bsdf(Color(0.9f, 0.5f, 0.1f), metallic, dice.between(0.1f, 1));
        const Vector3 a = sample_cosine(dice.square()), b = sample_cosine(dice.square());
        CHECK_THAT(bsdf.evaluate(a, b).value[1] / b.z(), WithinRel(bsdf.evaluate(b, a).value[1] / a.z(), 1e-3f));
        CHECK(bsdf.evaluate(a, -b).pdf == 0);
    }
}
