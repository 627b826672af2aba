#pragma once

// `material_overrides` and `node_overrides` edit the file as it is read. So the baker, the viewer and the exports all
// see one level, and whatever a node's `extras` can say needs no second reader.

#include <nlohmann/json_fwd.hpp>

#include "libprobe/bake/scene.hpp"
#include "libprobe/bake/settings.hpp"

namespace libprobe::bake::gltf {

/// `root` has not been checked yet. Parts that are not as glTF has them are left for that check.
void apply_overrides(const Settings& settings, nlohmann::json& root);

/// What the overrides say of a material that glTF cannot.
struct MaterialWishes {
    std::shared_ptr<const MeasuredBrdf> measured;
    std::optional<bool> casts_shadow;
};
[[nodiscard]] MaterialWishes material_wishes(const Settings& settings, std::string_view name);

/// With the fit of any measured material in its place.
[[nodiscard]] MaterialOverride as_gltf(MaterialOverride rule);

}  // namespace libprobe::bake::gltf
