#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "libprobe/runtime/probe_set.hpp"

namespace libprobe::runtime {

/// One reflection probe, for an engine that uploads it. The spans live as long as the set's baked light.
struct ReflectionProbeInfo {
    Vec3 position;                 ///< Where it was captured.
    std::optional<Box> box;        ///< The room that it reflects. Without one, all it sees is infinitely far away.
    std::uint32_t resolution = 0;  ///< Texels along the edge of a face of level 0. Each level has half of the last's.
    std::uint32_t levels = 0;      ///< From a mirror down to roughness 1, which is 8 x 8. See reflection_level().
    float scale = 1;               ///< A texel times this is radiance in cd/m^2.
    /// What the probe sees, for a shader that picks probes as ReflectionSet::weights() does. See docs/reflections.md.
    std::span<const float> inverse_depths;
    std::optional<TurnedBox> turned_box;  ///< The room, if it is turned. `box` is then the box around it.
};

/// The probes that apply at a point, heaviest first. The weights add up to 1, unless the set is empty.
struct ReflectionWeights {
    static constexpr std::size_t capacity = 4;

    std::size_t count = 0;
    std::array<std::uint32_t, capacity> probes{};
    std::array<float, capacity> weights{};
};

/// A point of a surface with glTF's metallic-roughness material.
struct Surface {
    Vec3 position;
    Vec3 normal{0, 1, 0};  ///< Of unit length.
    Rgb base_color{1, 1, 1};
    float metallic = 0, roughness = 1;  ///< From 0 to 1.
};

struct ShadeOptions {
    /// Dims each reflection by the ratio of the light probes' mean radiance at the surface to that at the capture
    /// point, where it is below 1, so that things in dark corners do not shine.
    bool dim_reflections = false;
    /// false takes the diffuse light from linear_irradiance(), which goes dark on the side away from a strong light.
    bool zh3 = true;
};

/// The reflection probes of a level. Immutable and cheap to copy; any thread may query it, and no query allocates.
class ReflectionSet {
public:
    /// Shares the baked light of `probes`. Empty if it was baked or loaded without reflections.
    explicit ReflectionSet(ProbeSet probes) noexcept;

    /// Radiance in cd/m^2 seen from `position` along the unit `direction`, blurred by the GGX lobe of `roughness`,
    /// which is clamped to [0, 1]. An empty set answers from the light probes, as if the roughness were 1.
    [[nodiscard]] Rgb reflection(const Vec3& position, const Vec3& direction, float roughness) const noexcept;

    /// Radiance in cd/m^2 that leaves `surface` along the unit direction `to_eye`: diffuse light from the light probes,
    /// and specular light from the reflection probes. The engine adds the direct light of its own lamps.
    [[nodiscard]] Rgb shade(const Surface& surface, const Vec3& to_eye,
                            const ShadeOptions& options = {}) const noexcept;

    /// The probes that reflection() blends at `position`.
    [[nodiscard]] ReflectionWeights weights(const Vec3& position) const noexcept;

    [[nodiscard]] std::size_t size() const noexcept;

    /// `index` is less than size().
    [[nodiscard]] ReflectionProbeInfo probe(std::size_t index) const noexcept;

    /// One mip level of a probe as RGB9E5, ready for a GPU's cubemap: faces +X, -X, +Y, -Y, +Z, -Z, each in rows.
    /// `level` is less than the probe's `levels`.
    [[nodiscard]] std::span<const std::uint32_t> texels(std::size_t index, std::uint32_t level) const noexcept;
    /// The same as unsigned BC6H, in a quarter of the bytes: four words for each block of 4 x 4 texels. Empty if the
    /// bake holds RGB9E5, and for a probe that has been mixed or refreshed since.
    [[nodiscard]] std::span<const std::uint32_t> blocks(std::size_t index, std::uint32_t level) const noexcept;

private:
    ProbeSet probes_;
};

/// The fractional mip level that holds `roughness`: (levels - 1) (sqrt(1 + 8 roughness) - 1) / 2.
[[nodiscard]] float reflection_level(float roughness, std::uint32_t levels) noexcept;

/// The split-sum table of glTF's specular lobe, which reflects reflection() * (f0 * scale + bias).
struct BrdfTable {
    std::uint32_t size = 0;
    /// {scale, bias} in rows, for a clamped bilinear texture with n . v along u and roughness along v.
    std::span<const std::array<float, 2>> texels;
};

/// The first call of this or of ReflectionSet::shade() integrates the table, in a few milliseconds.
[[nodiscard]] BrdfTable brdf_table() noexcept;

}  // namespace libprobe::runtime
