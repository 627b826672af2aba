#pragma once

#include "guiding/sphere_guide.hpp"
#include "lightmaps/texel_light.hpp"
#include "lightmaps/texels.hpp"
#include "solve/cell_reader.hpp"

namespace libprobe::bake {

/// Where more rays should go than the cosine would send.
struct TexelGuide {
    /// From the finds of a patch, as `group` sees them.
    TexelGuide(std::span<const Find> finds, std::span<const Texel> group);

    SphereGuide directions;
    float share = 0;  ///< Of the rays.
};

struct TexelSample {
    Color lux = Color::Zero();
    float variance = 0;
    Eigen::Matrix3f slopes = Eigen::Matrix3f::Zero();  ///< A column for each axis.
};

/// Unbiased estimates of the mean irradiance over one texel, given the solve.
class TexelSampler {
public:
    /// `expected` is the texel's light, if that is roughly known.
    TexelSampler(const SurfaceLight& surfaces, const Atlas& atlas, const Texel& texel,
                 const std::optional<Color>& expected, float darkest_lux, bool wants_slopes);

    /// Adds to `finds` where the rays met much more light than usual.
    [[nodiscard]] TexelSample sample_rays(std::uint32_t count, const TexelGuide& guide, std::uint64_t seed,
                                          std::vector<Find>& finds);
    /// `count` is a multiple of `light_sequences`.
    [[nodiscard]] TexelSample sample_lights(std::uint32_t count, std::uint64_t seed);
    /// The small bright places in view, which rays would seldom find by chance.
    [[nodiscard]] std::vector<Find> glimpse(std::uint64_t seed);

    [[nodiscard]] std::uint64_t rays() const { return reader_.context.rays; }

    /// Independent scrambles, whose spread tells the variance.
    static constexpr std::uint32_t light_sequences = 4;

private:
    struct Origin {
        Vector3 position, face_normal, normal;
        /// For directions that the smooth normal faces, but the flat triangle does not.
        Vector3 lifted;

        [[nodiscard]] const Vector3& toward(const Vector3& direction) const {
            return direction.dot(face_normal) > 0 ? position : lifted;
        }
    };

    [[nodiscard]] Origin origin(const Vector2& u) const;
    [[nodiscard]] Departure departure(const Origin& origin, float cosine) const;
    void add_slopes(TexelSample& sum, const Color& lux, const Vector3& direction, const Vector3& normal,
                    bool is_point) const;

    SurfaceLight surfaces_;
    CellReader reader_;
    const Texel& texel_;
    std::array<Origin, 4> sites_;
    bool is_plain_ = true;  ///< Flat, whole and clear of walls, so that samples may start anywhere on it.
    bool wants_slopes_;
    float expected_lux_ = 0;
};

}  // namespace libprobe::bake
