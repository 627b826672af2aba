#include "gl/lamp_images.hpp"

#include <algorithm>

#include "libprobe/vector_math.hpp"

namespace libprobe::viewer::gl {
namespace {

constexpr std::size_t lamp_image_size = 512;

/// The mean of the texels that each one covers, or the nearest.
void append_resized(const bake::SkyImage& image, std::vector<Rgb>& texels) {
    const auto covered = [](std::size_t i, std::size_t size) {
        const std::size_t first = (2 * i + 1) * size / (2 * lamp_image_size) - size / lamp_image_size / 2;
        return std::pair(first, std::min(size, first + std::max<std::size_t>(1, size / lamp_image_size)));
    };
    for (std::size_t i = 0; i < lamp_image_size * lamp_image_size; ++i) {
        const auto [top, bottom] = covered(i / lamp_image_size, image.height);
        const auto [left, right] = covered(i % lamp_image_size, image.width);
        Rgb sum;
        for (std::size_t y = top; y < bottom; ++y) {
            for (std::size_t x = left; x < right; ++x) sum = sum + image.texels[y * image.width + x];
        }
        texels.push_back(sum * (1 / static_cast<float>((bottom - top) * (right - left))));
    }
}

}  // namespace

LampImages::LampImages() : texture_(make_texture(GL_TEXTURE_2D_ARRAY, GL_LINEAR)) {
    upload();
}

void LampImages::update(std::span<const bake::Light> lights) {
    const auto is_known = [&](const auto& image) { return !image || layer_of(image) >= 0; };
    if (std::ranges::all_of(lights,
                            [&](const bake::Light& light) { return is_known(light.ies) && is_known(light.cookie); }))
        return;
    layers_.clear();
    for (const bake::Light& light : lights) {
        if (!is_known(light.ies)) layers_.push_back(light.ies);
        if (!is_known(light.cookie)) layers_.push_back(light.cookie);
    }
    upload();
}

int LampImages::layer_of(const std::shared_ptr<const bake::SkyImage>& image) const {
    const auto found = std::ranges::find(layers_, image);
    return found == layers_.end() ? -1 : static_cast<int>(found - layers_.begin());
}

void LampImages::upload() {
    std::vector<Rgb> texels(layers_.empty() ? 1 : 0);
    for (const auto& image : layers_) append_resized(*image, texels);
    const GLsizei size = layers_.empty() ? 1 : lamp_image_size;
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture_.object.id());
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGB32F, size, size, std::max(1, static_cast<GLsizei>(layers_.size())), 0,
                 GL_RGB, GL_FLOAT, texels.data());
}

}  // namespace libprobe::viewer::gl
