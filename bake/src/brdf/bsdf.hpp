#pragma once

#include <optional>

#include "math/linear_algebra.hpp"

namespace libprobe::bake {

struct BsdfValue {
    Color value = Color::Zero();  ///< f * cos, with the cosine of wi.
    float pdf = 0;                ///< With which sample() gives wi, per steradian.
};

struct BsdfSample {
    Vector3 wi;
    Color weight;   ///< f * cos / pdf.
    float pdf = 0;  ///< Per steradian.
};

/// glTF's metallic-roughness material: Cook-Torrance with GGX, height-correlated Smith and Schlick's Fresnel, over a
/// Lambertian base. Directions have unit length and point away from the surface, in the frame whose +Z is the normal.
///
/// glTF's sample formula dims the base by 1 - F(v . h), which reflects more than it receives at grazing angles. Here
/// the base gets what the specular lobe as a whole leaves, so the material is reciprocal and never gains energy.
class PbrBsdf {
public:
    /// A mirror is a lobe of this width, a fraction of a texel of a default cubemap, so that no pdf is infinite.
    static constexpr float min_alpha = 1e-3f;

    /// Each argument is from 0 to 1.
    PbrBsdf(const Color& base_color, float metallic, float roughness);

    /// Zero if either direction is below the surface.
    [[nodiscard]] BsdfValue evaluate(const Vector3& wo, const Vector3& wi) const;

    /// `lobe` and `u` are uniform in [0, 1). Nothing if the light is absorbed.
    [[nodiscard]] std::optional<BsdfSample> sample(const Vector3& wo, float lobe, const Vector2& u) const;

    /// The specular lobe alone, and roughly the share of light that it reflects toward `wo`.
    [[nodiscard]] PbrBsdf without_base() const;
    [[nodiscard]] float specular_albedo(const Vector3& wo) const;
    /// f * cos of the rest.
    [[nodiscard]] Color evaluate_base(const Vector3& wo, const Vector3& wi) const;

private:
    /// What depends on wo alone.
    struct View {
        float base_share;            ///< See base_share().
        float specular_probability;  ///< With which sample() draws from the specular lobe.
    };

    [[nodiscard]] View view(const Vector3& wo) const;
    [[nodiscard]] BsdfValue evaluate(const View& from, const Vector3& wo, const Vector3& wi) const;

    Color diffuse_, f0_;
    float roughness_, alpha_;
};

}  // namespace libprobe::bake
