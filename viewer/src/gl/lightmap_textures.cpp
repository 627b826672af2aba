#include "gl/lightmap_textures.hpp"

#include <stdexcept>

namespace libprobe::viewer::gl {

LightmapTextures::LightmapTextures(const LightmapPage& page) : scale(page.scale) {
    if (std::cmp_greater(std::max(page.width, page.height), limit(GL_MAX_TEXTURE_SIZE)))
        throw std::runtime_error("a lightmap does not fit this GPU's textures. Bake with a lower lightmaps.max_size.");
    const bool is_bc6h = page.format == LightmapFormat::bc6h;
    if (is_bc6h && epoxy_gl_version() < 42 && !epoxy_has_gl_extension("GL_ARB_texture_compression_bptc"))
        throw std::runtime_error("this GPU cannot read BC6H. Bake with \"format\": \"rgb9e5\".");
    const auto width = static_cast<GLsizei>(page.width), height = static_cast<GLsizei>(page.height);

    irradiance = make_texture(GL_TEXTURE_2D, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, static_cast<GLint>(page.levels.size()) - 1);
    for (GLint level = 0; level < std::ssize(page.levels); ++level) {
        const std::vector<std::uint32_t>& words = page.levels[level];
        if (is_bc6h) {
            glCompressedTexImage2D(GL_TEXTURE_2D, level, GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT, width >> level,
                                   height >> level, 0, static_cast<GLsizei>(4 * words.size()), words.data());
        } else {
            glTexImage2D(GL_TEXTURE_2D, level, GL_RGB9_E5, width >> level, height >> level, 0, GL_RGB,
                         GL_UNSIGNED_INT_5_9_9_9_REV, words.data());
        }
    }

    slopes = make_texture(GL_TEXTURE_2D_ARRAY, GL_LINEAR_MIPMAP_LINEAR);
    const auto upload = [](GLint level, GLsizei columns, GLsizei rows, const std::uint32_t* words) {
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_LEVEL, level);
        glTexImage3D(GL_TEXTURE_2D_ARRAY, level, GL_RGBA8_SNORM, columns, rows, 3, 0, GL_RGBA, GL_BYTE, words);
    };
    if (page.slopes.empty()) upload(0, 1, 1, std::array<std::uint32_t, 3>{}.data());
    for (GLint level = 0; level < std::ssize(page.slopes); ++level)
        upload(level, width >> level, height >> level, page.slopes[level].data());
}

}  // namespace libprobe::viewer::gl
