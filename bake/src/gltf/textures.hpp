#pragma once

#include <map>
#include <optional>
#include <set>

#include "gltf/primitive.hpp"
#include "libprobe/bake/gltf.hpp"

namespace libprobe::bake::gltf {

/// Adds images to a scene as materials ask for them, so that none is decoded for nothing.
/// One that is missing or cannot be decoded gives a single warning, and no texture.
class TextureReader {
public:
    TextureReader(Document& document, LoadedScene& loaded) : document_(document), loaded_(loaded) {}

    /// The texture that `owner` names under `key`. Its UV set is added to `needs`.
    [[nodiscard]] std::optional<Texture> read(const JsonField& owner, std::string_view key, VertexNeeds& needs);
    /// The same, but one that cannot be read is mid grey: its factor alone is mostly white, and far too bright.
    [[nodiscard]] std::optional<Texture> read_color(const JsonField& owner, std::string_view key, VertexNeeds& needs);

    /// Adds an image that was made from others, and returns its index.
    [[nodiscard]] std::uint32_t add(Image image);

private:
    [[nodiscard]] std::optional<std::uint32_t> image_of(std::size_t texture);
    [[nodiscard]] std::optional<std::uint32_t> decode(std::size_t image);
    void check_room(std::uint64_t texels) const;

    Document& document_;
    LoadedScene& loaded_;
    std::map<std::size_t, std::optional<std::uint32_t>> decoded_;  ///< From the file's images to the scene's.
    std::set<std::size_t> textures_without_image_;
    std::optional<std::uint32_t> mid_grey_;
    std::uint64_t texels_ = 0;
};

/// Removes the images that no material uses, such as those that others were made from.
void remove_unused_images(Scene& scene);

}  // namespace libprobe::bake::gltf
