#pragma once

#include <cstdint>

#include "libprobe/bake/scene.hpp"
#include "libprobe/bake/settings.hpp"

namespace libprobe::bake {

using Fingerprint = std::uint64_t;

/// A hash of all that decides a bake's light: the scene with its textures, the settings, and the baker's own source.
[[nodiscard]] Fingerprint fingerprint(const Scene& scene, const Settings& settings);

/// Of all that lightmap coordinates depend on. Baked files hold it, so it must stay the same in later versions.
[[nodiscard]] Fingerprint geometry_hash(const Scene& scene);

}  // namespace libprobe::bake
