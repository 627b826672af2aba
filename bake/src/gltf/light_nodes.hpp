#pragma once

// Which light group the lights and the emissive meshes of a node are in, and how its lights are baked.

#include "io/json.hpp"
#include "libprobe/bake/settings.hpp"

namespace libprobe::bake::gltf {

/// What the settings and the `extras` say of a node and its ancestors. The nearest has its way.
struct LightWishes {
    std::string group;
    std::string rival_group;  ///< A second one, that claims the same node.
    std::optional<LightMode> mode;
    std::optional<std::uint32_t> occlusion_channel;

    /// Throws if there are two.
    [[nodiscard]] const std::string& only_group() const;
};

/// Adds what is said of `node` to the wishes of its parent.
[[nodiscard]] LightWishes read_light_wishes(const JsonField& node, std::string_view name, const Settings& settings,
                                            LightWishes wishes);

}  // namespace libprobe::bake::gltf
