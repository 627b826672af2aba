#pragma once

// Converts KHR_materials_pbrSpecularGlossiness to metallic-roughness.

#include "libprobe/bake/scene.hpp"

namespace libprobe::bake::gltf {

struct SpecularGlossiness {
    Rgb diffuse, specular;
    float glossiness = 1;
};

struct MetallicRoughness {
    Rgb base_color;
    float metallic = 0, roughness = 1;
};

/// Exact where the input is a metallic-roughness material, and otherwise the nearest one.
[[nodiscard]] MetallicRoughness to_metallic_roughness(const SpecularGlossiness& material);

struct ConvertedImages {
    Image base_color;  ///< With the diffuse image's alpha.
    Image metallic_roughness;
};

/// Texel by texel, at the larger image's size and with the factors multiplied in. One image may be null.
[[nodiscard]] ConvertedImages to_metallic_roughness(const SpecularGlossiness& factors, const Image* diffuse,
                                                    const Image* specular_glossiness);

}  // namespace libprobe::bake::gltf
