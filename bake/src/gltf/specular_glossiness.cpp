#include "gltf/specular_glossiness.hpp"

#include <algorithm>
#include <cmath>

#include "scene/texture.hpp"

namespace libprobe::bake::gltf {
namespace {

std::uint8_t to_byte(float value) {
    return static_cast<std::uint8_t>(std::lround(255 * value));
}

std::uint8_t to_srgb_byte(float linear) {
    return to_byte(linear <= 0.0031308f ? 12.92f * linear : 1.055f * std::pow(linear, 1 / 2.4f) - 0.055f);
}

}  // namespace

// With base colour b, metalness m and the dielectric reflectance f, the two models agree where
//     diffuse (1 - max specular) = b (1 - f) (1 - m)    and    specular = f (1 - m) + b m.
// Their sum gives b for any m. Eliminating b from their luminances d and s leaves
//     f m^2 + (d + s - 2 f) m + (f - s) = 0,    with d divided by 1 - f.
MetallicRoughness to_metallic_roughness(const SpecularGlossiness& material) {
    constexpr float f = 0.04f;
    const Rgb& specular = material.specular;
    const Rgb diffuse = material.diffuse * ((1 - std::max({specular.r, specular.g, specular.b})) / (1 - f));
    const float s = luminance(specular), linear = luminance(diffuse) + s - 2 * f;
    const float m = s <= f ? 0 : std::min(1.0f, (std::sqrt(linear * linear - 4 * f * (f - s)) - linear) / (2 * f));

    const auto base = [&](float diffuse_part, float specular_part) {
        return std::clamp(diffuse_part + specular_part - f * (1 - m), 0.0f, 1.0f);
    };
    return {{base(diffuse.r, specular.r), base(diffuse.g, specular.g), base(diffuse.b, specular.b)},
            m,
            1 - material.glossiness};
}

ConvertedImages to_metallic_roughness(const SpecularGlossiness& factors, const Image* diffuse,
                                      const Image* specular_glossiness) {
    const Image white{1, 1, {{255, 255, 255, 255}}};
    const Image &first = diffuse ? *diffuse : white, &second = specular_glossiness ? *specular_glossiness : white;
    const Image& larger = first.texels.size() >= second.texels.size() ? first : second;
    const auto texel_at = [&](const Image& image, std::size_t i) {
        const std::size_t x = i % larger.width, y = i / larger.width;
        return image.texels[y * image.height / larger.height * image.width + x * image.width / larger.width];
    };

    ConvertedImages images{larger, larger};
    for (std::size_t i = 0; i < larger.texels.size(); ++i) {
        const Texel d = texel_at(first, i), s = texel_at(second, i);
        const auto [color, metallic, roughness] =
            to_metallic_roughness({factors.diffuse * to_rgb(srgb_color(d)), factors.specular * to_rgb(srgb_color(s)),
                                   factors.glossiness * s[3] / 255});
        images.base_color.texels[i] = {to_srgb_byte(color.r), to_srgb_byte(color.g), to_srgb_byte(color.b), d[3]};
        images.metallic_roughness.texels[i] = {0, to_byte(roughness), to_byte(metallic), 255};
    }
    return images;
}

}  // namespace libprobe::bake::gltf
