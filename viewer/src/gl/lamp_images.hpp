#pragma once

#include <memory>
#include <span>
#include <vector>

#include "gl/objects.hpp"
#include "libprobe/bake/light.hpp"

namespace libprobe::viewer::gl {

/// The IES profiles and the cookies of some lamps, as the layers of one texture.
class LampImages {
public:
    LampImages();

    /// Uploads them again only if one is new.
    void update(std::span<const bake::Light> lights);

    /// -1 for none.
    [[nodiscard]] int layer_of(const std::shared_ptr<const bake::SkyImage>& image) const;
    [[nodiscard]] const Texture& texture() const { return texture_; }

private:
    void upload();

    Texture texture_;
    std::vector<std::shared_ptr<const bake::SkyImage>> layers_;
};

}  // namespace libprobe::viewer::gl
