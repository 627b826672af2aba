#pragma once

#include "lightmaps/texel_light.hpp"
#include "lightmaps/texels.hpp"

namespace libprobe::bake {

/// Follows a TexelFilter, and reaches beyond its radius where the light is smooth. It shrinks each texel toward pairs
/// of others that lie on opposite sides of it in its chart, as gather/shrinkage.hpp does for any site.
class WideFilter {
public:
    /// Keeps references to all.
    WideFilter(const Geometry& geometry, const Atlas& atlas, const Texels& texels);

    struct Input {
        const TexelLights<PackedEstimate>& lights;
        std::span<const FilteredTexel::Support> supports;  ///< For each texel.
        const ErrorScale& scale;
    };
    /// Calls `deliver` for each texel of a patch, in their order.
    void filter(const Input& input, std::size_t patch,
                const std::function<void(std::uint32_t, const FilteredTexel&)>& deliver) const;

private:
    /// Up to four pairs.
    struct Partners {
        std::array<std::uint32_t, 8> texels;
        std::uint32_t count = 0;

        [[nodiscard]] std::span<const std::uint32_t> all() const { return std::span(texels).first(count); }
    };

    [[nodiscard]] std::optional<std::uint32_t> partner(const Texel& texel, int dx, int dy) const;
    [[nodiscard]] Partners partners(const Texel& texel) const;
    void shrink_group(const Input& input, std::span<const Partners> partners, std::uint32_t source, Part part,
                      std::span<FilteredTexel> group) const;

    const Geometry& geometry_;
    const Atlas& atlas_;
    const Texels& texels_;
    std::vector<std::vector<std::uint32_t>> pages_;  ///< The index of the texel at each place.
};

}  // namespace libprobe::bake
