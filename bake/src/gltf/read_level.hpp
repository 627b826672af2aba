#pragma once

#include "libprobe/bake/gltf.hpp"

namespace libprobe::bake::gltf {

/// What a file says of an instance, for the defaults that go by shapes.
struct InstanceHints {
    bool is_kept = false;  ///< Its author has overruled them.
    bool is_named_sky = false, is_named_clouds = false;
};

struct ReadLevel {
    LoadedScene loaded;
    std::vector<InstanceHints> hints;
};

/// The part of load_gltf() that casts no rays. Throws Error.
[[nodiscard]] ReadLevel read_level(const GltfSource& source, const Settings& settings);

}  // namespace libprobe::bake::gltf
