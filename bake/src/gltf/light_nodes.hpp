#pragma once

// The lights of a node, which light group they and its emissive meshes are in, and how they are baked.

#include "gltf/pose.hpp"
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

/// The light of a node's KHR_lights_punctual.
[[nodiscard]] std::optional<Light> read_punctual_light(const Document& document, const JsonField& node,
                                                       const NodeTransform& transform, float unit_scale);

/// Reads those of EXT_lights_ies, and each profile once.
class IesLights {
public:
    /// Keeps a reference to `document`.
    explicit IesLights(Document& document) : document_(document) {}

    [[nodiscard]] std::optional<Light> read(const JsonField& node, const NodeTransform& transform);

private:
    Document& document_;
    std::map<std::size_t, std::shared_ptr<const SkyImage>> profiles_;
};

}  // namespace libprobe::bake::gltf
