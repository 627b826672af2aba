#pragma once

#include <cstdint>

#include "libprobe/bake/scene.hpp"
#include "libprobe/bake/settings.hpp"

namespace libprobe::bake {

using Fingerprint = std::uint64_t;

/// A hash of all that decides a bake's bytes: the scene with its textures, the settings, and the baker's own source.
[[nodiscard]] Fingerprint fingerprint(const Scene& scene, const Settings& settings);

}  // namespace libprobe::bake
