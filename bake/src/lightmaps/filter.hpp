#pragma once

#include "lightmaps/texel_light.hpp"
#include "lightmaps/texels.hpp"

namespace libprobe::bake {

struct FilteredTexel {
    Rgb lux;
    ByPart<float> variance{};
    ByPart<float> samples{};         ///< The mean count of the texels that it is made of.
    ByPart<float> pooled_samples{};  ///< What they are worth together.
};

/// Pools the samples of texels that lie together in the world and see each other, whatever their charts and objects.
/// It fits a plane to their light, and gives back the detail that stands out from the noise.
class TexelFilter {
public:
    /// Keeps references to both.
    TexelFilter(const Space& space, const Texels& texels);

    struct Input {
        std::span<const ByPart<TexelEstimate>> estimates;
        std::span<const ByPart<Slopes>> slopes;  ///< May be empty.
    };
    /// Calls `deliver` for each texel of a patch for which `is_wanted(texel)`, in their order.
    void filter(const Input& input, std::size_t patch, const std::function<bool(std::uint32_t)>& is_wanted,
                const std::function<void(const FilteredTexel&, const Slopes&)>& deliver) const;

private:
    /// Of a tree over the groups, in the order of a depth-first walk.
    struct Node {
        Bounds box;
        Texels::Range texels;
        std::uint32_t after = 0;  ///< The next node that is not below this one.
    };

    void add_node(std::span<Node> groups);
    [[nodiscard]] std::vector<std::uint32_t> texels_within(const Bounds& box) const;

    Space space_;
    const Texels& texels_;
    std::vector<Node> nodes_;
};

}  // namespace libprobe::bake
