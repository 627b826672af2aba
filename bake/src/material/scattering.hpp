#pragma once

#include <optional>
#include <utility>

#include "brdf/measured.hpp"
#include "material/surface.hpp"
#include "math/sampler.hpp"
#include "math/sampling.hpp"

namespace libprobe::bake {

// How a point of a surface reflects light toward the path that reached it, in world space. There is one class for each
// MaterialModel, with the same members.

class DiffuseScattering {
public:
    DiffuseScattering(const Geometry& /*geometry*/, const Ray& /*ray*/, const Hit& /*hit*/, const Surface& surface)
        : albedo_(surface.base_color), normal_(surface.normal) {}

    [[nodiscard]] const Color& albedo() const { return albedo_; }
    [[nodiscard]] const Vector3& normal() const { return normal_; }

    [[nodiscard]] BsdfValue evaluate(const Vector3& wi) const {
        const float pdf = std::max(0.0f, normal_.dot(wi)) * (1 / pi);
        return {albedo_ * pdf, pdf};
    }

    [[nodiscard]] std::optional<BsdfSample> sample(Sampler& sampler) const {
        const Vector3 local = sample_cosine(sampler.next_2d());
        return BsdfSample{Frame(normal_).to_world(local), albedo_, local.z() * (1 / pi)};
    }

    /// Takes out the part that reflects all directions alike, and returns its albedo. albedo() is then what is left.
    Color take_matte(Sampler& /*sampler*/) { return std::exchange(albedo_, Color::Zero()); }

private:
    Color albedo_;
    Vector3 normal_;
};

class PbrScattering {
public:
    PbrScattering(const Geometry& geometry, const Ray& ray, const Hit& hit, const Surface& surface)
        : PbrScattering(surface.is_far_side ? surface.normal : Vector3(-ray.direction), surface,
                        surface.is_far_side ? Finish{surface.normal, 0, 1} : read_finish(geometry, ray, hit)) {}

    /// With the 4% that even a black dielectric reflects.
    [[nodiscard]] const Color& albedo() const { return albedo_; }
    [[nodiscard]] const Vector3& normal() const { return frame_.z; }

    /// No light passes the triangle's own plane, however the shading normal leans.
    [[nodiscard]] BsdfValue evaluate(const Vector3& wi) const {
        if (!(face_normal_.dot(wi) > 0)) return {};
        if (measured_ == nullptr) return bsdf_.evaluate(wo_, frame_.to_local(wi));
        const auto [value, pdf] = measured_->evaluate(wo_, frame_.to_local(wi), lobes_);
        return {value * tint_, pdf};
    }

    [[nodiscard]] std::optional<BsdfSample> sample(Sampler& sampler) const {
        const Vector2 u = sampler.next_2d();
        const float lobe = sampler.next_1d();
        auto sample = measured_ != nullptr ? measured_->sample(wo_, lobe, u, lobes_) : bsdf_.sample(wo_, lobe, u);
        if (sample) sample->wi = frame_.to_world(sample->wi), sample->weight *= tint_;
        return sample && face_normal_.dot(sample->wi) > 0 ? sample : std::nullopt;
    }

    /// The base, whose albedo under even light is estimated from one direction.
    Color take_matte(Sampler& sampler) {
        const Vector3 local = sample_cosine(sampler.next_2d());
        const Vector3 wi = frame_.to_local(Frame(face_normal_).to_world(local));
        if (measured_ != nullptr) {
            lobes_ = MeasuredBrdf::Lobes::gloss;
            albedo_ = tint_ * measured_->gloss_albedo(wo_);
            return tint_ * measured_->evaluate_base(wo_, wi) * (pi / local.z());
        }
        const Color base = bsdf_.evaluate_base(wo_, wi);
        bsdf_ = bsdf_.without_base();
        albedo_ = Color::Constant(bsdf_.specular_albedo(wo_));
        return base * (pi / local.z());
    }

private:
    PbrScattering(const Vector3& wo, const Surface& surface, const Finish& finish)
        : bsdf_(surface.base_color, finish.metallic, finish.roughness),
          frame_(finish.normal),
          wo_(frame_.to_local(wo)),
          face_normal_(surface.normal),
          albedo_(0.04f + 0.96f * surface.base_color),
          measured_(finish.measured) {
        if (measured_ != nullptr) tint_ = surface.base_color / measured_->albedo().max(1e-9f);
    }

    PbrBsdf bsdf_;
    Frame frame_;
    Vector3 wo_, face_normal_;
    Color albedo_;
    const MeasuredBrdf* measured_;  ///< If set, it takes the place of `bsdf_`.
    MeasuredBrdf::Lobes lobes_ = MeasuredBrdf::Lobes::all;
    Color tint_ = Color::Ones();  ///< What vertex colours and the limit on the albedo make of a measured material.
};

}  // namespace libprobe::bake
