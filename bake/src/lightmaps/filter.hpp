#pragma once

#include "lightmaps/texel_light.hpp"
#include "lightmaps/texels.hpp"

namespace libprobe::bake {

/// Pools the samples of texels that lie together in the world and see each other, whatever their charts and objects.
/// It fits a plane to their light, and gives back the detail that stands out from the noise.
class TexelFilter {
public:
    /// Keeps references to both.
    TexelFilter(const Space& space, const Texels& texels);

    struct Input {
        const TexelLights<TexelEstimate>& lights;
        std::span<const ByPart<Rounds>> rounds;  ///< For each texel.
        /// For each source. The filter is shaped by the sum of their light times these, and is the same for all.
        std::span<const float> weights;
        std::span<const FilteredTexel::Support> earlier;  ///< For each texel. Empty the first time.
    };
    /// Calls `deliver` for each texel of a patch for which `is_wanted(texel)`, in their order.
    void filter(const Input& input, std::size_t patch, const std::function<bool(std::uint32_t)>& is_wanted,
                const std::function<void(const FilteredTexel&)>& deliver) const;

private:
    /// Of a tree over the groups, in the order of a depth-first walk.
    struct Node {
        Bounds box, normals;
        Texels::Range texels;
        std::uint32_t after = 0;  ///< The next node that is not below this one.
    };

    void add_node(std::span<Node> groups);
    [[nodiscard]] std::vector<std::uint32_t> texels_within(const Bounds& box, const Bounds& normals) const;

    Space space_;
    const Texels& texels_;
    std::vector<Node> nodes_;
};

}  // namespace libprobe::bake
