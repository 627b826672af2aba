#pragma once

#include "gl/objects.hpp"
#include "libprobe/lightmaps.hpp"

namespace libprobe::viewer::gl {

/// A page of a lightmap in GPU memory, as libprobe_lightmaps.glsl reads it.
struct LightmapTextures {
    /// Throws std::runtime_error if the GPU cannot hold it.
    explicit LightmapTextures(const LightmapPage& page);

    Texture irradiance;
    Texture slopes;  ///< All 0 unless the bake was directional.
    float scale;
};

}  // namespace libprobe::viewer::gl
