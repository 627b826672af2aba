#pragma once

#include "brdf/bsdf.hpp"
#include "brdf/gltf_fit.hpp"
#include "brdf/merl_table.hpp"

namespace libprobe::bake {

/// A measured material, ready for paths. Directions are as for a PbrBsdf.
///
/// It is split into a base, which is the table cut off at its median and so is nearly Lambertian, and the gloss above
/// that. The base is sampled by the cosine, and may read the irradiance cache. The gloss is sampled from a histogram of
/// half vectors for each angle of view.
class MeasuredBrdf {
public:
    enum class Lobes { all, gloss };

    explicit MeasuredBrdf(MerlTable table);

    [[nodiscard]] BsdfValue evaluate(const Vector3& wo, const Vector3& wi, Lobes lobes = Lobes::all) const;
    /// `lobe` and `u` are uniform in [0, 1).
    [[nodiscard]] std::optional<BsdfSample> sample(const Vector3& wo, float lobe, const Vector2& u,
                                                   Lobes lobes = Lobes::all) const;
    /// f * cos of the base.
    [[nodiscard]] Color evaluate_base(const Vector3& wo, const Vector3& wi) const;
    /// Roughly the share of light that the gloss reflects toward `wo`.
    [[nodiscard]] float gloss_albedo(const Vector3& wo) const { return view_of(wo).gloss_albedo; }

    /// The share of even light that it reflects.
    [[nodiscard]] const Color& albedo() const { return albedo_; }
    [[nodiscard]] const GltfFit& fit() const { return fit_; }
    /// Of the table.
    [[nodiscard]] std::uint64_t hash() const { return hash_; }

private:
    static constexpr std::size_t view_bins = 32, azimuth_bins = 32;

    struct View {
        std::vector<float> cdf;  ///< By MerlTable::half_bin(), and then by the azimuth from that of the view.
        float gloss_albedo = 0;
    };

    [[nodiscard]] Color median() const;
    [[nodiscard]] View tabulate(const Vector3& wo) const;
    [[nodiscard]] const View& view_of(const Vector3& wo) const;
    [[nodiscard]] float gloss_chance(const View& view, Lobes lobes) const;

    MerlTable table_;
    Color base_;
    std::vector<View> views_;
    Color albedo_ = Color::Zero();
    GltfFit fit_;
    std::uint64_t hash_;
};

}  // namespace libprobe::bake
