#include "gl/light_textures.hpp"

#include <stdexcept>

#include "libprobe/runtime/gpu.hpp"

namespace libprobe::viewer {

void LightTextures::update(const runtime::ProbeSet& probes) {
    if (uploaded_ && uploaded_->snapshot() == probes.snapshot()) return;

    const std::vector<runtime::GpuRow> rows = runtime::gpu_buffer(probes);
    if (std::cmp_greater(rows.size(), gl::limit(GL_MAX_TEXTURE_BUFFER_SIZE))) {
        throw std::runtime_error("the light probes do not fit this GPU's buffer texture. Bake with a wider spacing.");
    }
    buffer_ = gl::make_buffer(GL_TEXTURE_BUFFER, std::as_bytes(std::span(rows)));
    rows_ = gl::make_texture(GL_TEXTURE_BUFFER, GL_NEAREST);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32UI, buffer_.id());

    if (!uploaded_ || !runtime::same_atlas(*uploaded_, probes)) {
        const runtime::GpuAtlas atlas = runtime::gpu_atlas(probes);
        if (std::cmp_greater(std::max(atlas.width, atlas.height), gl::limit(GL_MAX_TEXTURE_SIZE))) {
            throw std::runtime_error(
                "the reflection probes do not fit this GPU's textures. Bake fewer or smaller ones.");
        }
        atlas_ = gl::make_texture(GL_TEXTURE_2D_ARRAY, GL_LINEAR);
        glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGB9_E5, atlas.width, atlas.height, runtime::GpuAtlas::layers, 0,
                     GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV, atlas.texels.data());
    }
    uploaded_ = probes;
}

void LightTextures::bind(gl::Program& program) const {
    program.bind("libprobe_buffer", rows_);
    program.bind("libprobe_atlas", atlas_);
}

}  // namespace libprobe::viewer
