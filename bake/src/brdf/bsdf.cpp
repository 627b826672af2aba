#include "brdf/bsdf.hpp"

#include "core/ggx.hpp"

namespace libprobe::bake {
namespace {

/// The share of the light at `cosine` that a non-metal's specular lobe leaves to the base. The split-sum table does not
/// resolve the last degrees before the horizon, where Fresnel takes everything, so there the share fades to 0.
float base_share(const std::array<float, 2>& specular, float cosine) {
    return (1 - dielectric_f0 * specular[0] - specular[1]) * std::min(1.0f, cosine * split_sum_size / 2);
}

}  // namespace

PbrBsdf::PbrBsdf(const Color& base_color, float metallic, float roughness)
    : diffuse_(base_color * (1 - metallic)),
      f0_(base_color * metallic + dielectric_f0 * (1 - metallic)),
      roughness_(roughness),
      alpha_(std::max(roughness * roughness, min_alpha)) {}

PbrBsdf::View PbrBsdf::view(const Vector3& wo) const {
    const auto table = split_sum(wo.z(), roughness_);
    const float share = base_share(table, wo.z());
    const float specular = f0_.maxCoeff() * table[0] + table[1], diffuse = diffuse_.maxCoeff() * share;
    return {share, diffuse > 0 ? specular / (specular + diffuse) : 1.0f};
}

BsdfValue PbrBsdf::evaluate(const Vector3& wo, const Vector3& wi) const {
    return evaluate(view(wo), wo, wi);
}

BsdfValue PbrBsdf::evaluate(const View& from, const Vector3& wo, const Vector3& wi) const {
    constexpr float min_cosine = 1e-6f;
    const float cos_o = wo.z(), cos_i = wi.z();
    if (!(cos_o > min_cosine && cos_i > min_cosine)) return {};

    const Vector3 h = (wo + wi).normalized();
    const float distribution = ggx_distribution(to_vec3(h), alpha_);
    const float masking = smith_term(cos_o, alpha_), shadowing = smith_term(cos_i, alpha_);
    const Color fresnel = f0_ + (1 - f0_) * schlick_weight(std::min(wo.dot(h), 1.0f));
    const Color specular = fresnel * (distribution / (2 * (cos_i * masking + cos_o * shadowing)));
    const float share = std::min(from.base_share, base_share(split_sum(cos_i, roughness_), cos_i));

    // The density of visible normals, times the Jacobian 1 / (4 wo . h) of reflecting about one.
    const float specular_pdf = distribution / (2 * (cos_o + masking));
    return {(specular + diffuse_ * (share / pi)) * cos_i,
            from.specular_probability * specular_pdf + (1 - from.specular_probability) * cos_i / pi};
}

std::optional<BsdfSample> PbrBsdf::sample(const Vector3& wo, float lobe, const Vector2& u) const {
    if (!(wo.z() > 0)) return std::nullopt;
    const View from = view(wo);
    Vector3 wi;
    if (lobe < from.specular_probability) {
        const Vector3 h = to_eigen(sample_visible_normal(to_vec3(wo), alpha_, u.x(), u.y()));
        wi = 2 * wo.dot(h) * h - wo;
    } else {
        const float radius = std::sqrt(u.y()), angle = 2 * pi * u.x();
        wi = {radius * std::cos(angle), radius * std::sin(angle), std::sqrt(1 - u.y())};
    }
    const BsdfValue result = evaluate(from, wo, wi);
    if (!(result.pdf > 0)) return std::nullopt;
    return BsdfSample{wi, result.value / result.pdf, result.pdf};
}

PbrBsdf PbrBsdf::without_base() const {
    PbrBsdf lobe = *this;
    lobe.diffuse_ = Color::Zero();
    return lobe;
}

float PbrBsdf::specular_albedo(const Vector3& wo) const {
    const auto table = split_sum(wo.z(), roughness_);
    return f0_.maxCoeff() * table[0] + table[1];
}

Color PbrBsdf::evaluate_base(const Vector3& wo, const Vector3& wi) const {
    if (!(wo.z() > 0 && wi.z() > 0)) return Color::Zero();
    return diffuse_ * (std::min(view(wo).base_share, base_share(split_sum(wi.z(), roughness_), wi.z())) * wi.z() / pi);
}

}  // namespace libprobe::bake
