#include "gltf/textures.hpp"

#include <algorithm>
#include <cmath>

#include "io/fail.hpp"
#include "io/images.hpp"
#include "io/memory.hpp"
#include "io/warnings.hpp"

namespace libprobe::bake::gltf {
namespace {

Wrap wrap_of(int mode) {
    return mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE     ? Wrap::clamp
           : mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror
                                                           : Wrap::repeat;
}

/// KHR_texture_transform: scale, then rotate counter-clockwise with v pointing down, then offset.
std::array<float, 6> uv_transform(const JsonField& extension) {
    const auto offset = extension.numbers_or<2>("offset", {0, 0}), scale = extension.numbers_or<2>("scale", {1, 1});
    const float angle = extension.number_or("rotation", 0), cos = std::cos(angle), sin = std::sin(angle);
    return {cos * scale[0], sin * scale[1], offset[0], -sin * scale[0], cos * scale[1], offset[1]};
}

/// With the name that its author would know.
std::string image_label(const JsonField& image) {
    for (const char* key : {"uri", "name"}) {
        const auto name = image.find(key);
        if (name && name->is_text() && !name->text().starts_with("data:")) {
            return fmt::format("{} \"{}\"", image.path(), name->text());
        }
    }
    return image.path();
}

}  // namespace

std::optional<Texture> TextureReader::read(const JsonField& owner, std::string_view key, VertexNeeds& needs) {
    const auto info = owner.find(key);
    if (!info) return std::nullopt;
    const std::size_t index = info->at("index").index_into(document_.json(), "textures");
    const auto image = image_of(index);
    if (!image) return std::nullopt;

    Texture texture{*image};
    if (const int sampler = document_.model().textures[index].sampler; sampler >= 0) {
        const tinygltf::Sampler& source = document_.model().samplers[sampler];
        texture.wrap_u = wrap_of(source.wrapS);
        texture.wrap_v = wrap_of(source.wrapT);
        texture.nearest = source.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
    }
    auto set_field = info->find("texCoord");
    if (const auto transform = find_extension(*info, "KHR_texture_transform")) {
        texture.transform = uv_transform(*transform);
        if (transform->find("texCoord")) set_field = transform->at("texCoord");
    }

    const std::uint64_t set = set_field ? set_field->whole() : 0;
    texture.uv_set = static_cast<std::uint32_t>(std::ranges::find(needs.uv_sets, set) - needs.uv_sets.begin());
    if (texture.uv_set >= 2) {
        warn(loaded_, "texture-unread", info->path(), "{} is left out: a material may use two UV sets", info->path());
        return std::nullopt;
    }
    if (texture.uv_set == needs.uv_sets.size()) needs.uv_sets.push_back(set);
    return texture;
}

std::optional<Texture> TextureReader::read_color(const JsonField& owner, std::string_view key, VertexNeeds& needs) {
    std::optional<Texture> texture = read(owner, key, needs);
    if (texture || !owner.find(key)) return texture;
    if (!mid_grey_) mid_grey_ = add({1, 1, {{128, 128, 128, 255}}});
    return Texture{*mid_grey_};
}

std::optional<std::uint32_t> TextureReader::image_of(std::size_t texture) {
    const JsonField json = document_.json("textures", texture);
    // A PNG or JPEG beside a KTX2 has lost less. The last two cannot be decoded, and only name the image in a warning.
    for (const auto& owner :
         {find_extension(json, "EXT_texture_webp"), std::optional(json), find_extension(json, "KHR_texture_basisu"),
          find_extension(json, "EXT_texture_avif"), find_extension(json, "MSFT_texture_dds")}) {
        const auto source = owner ? owner->find("source") : std::nullopt;
        if (!source) continue;
        const std::size_t image = source->index_into(document_.json(), "images");
        if (!decoded_.contains(image)) decoded_.emplace(image, decode(image));
        return decoded_[image];
    }
    if (textures_without_image_.insert(texture).second) {
        warn(loaded_, "texture-unread", json.path(), "{} has no image. As a colour it counts as mid grey.",
             json.path());
    }
    return std::nullopt;
}

std::optional<std::uint32_t> TextureReader::decode(std::size_t image) {
    const JsonField json = document_.json("images", image);
    const std::string label = image_label(json);
    const auto succeeds = [&](auto step) {
        try {
            step();
            return true;
        } catch (const Error& error) {
            warn(loaded_, "texture-unread", label, "{}: {}. As a colour it counts as mid grey.", label, error.what());
            return false;
        }
    };

    // A broken view or a size past the limit is an error, whereas an unreadable image is only a warning.
    const auto view = json.find("bufferView");
    ByteView file = view ? document_.view(view->index_into(document_.json(), "bufferViews")) : ByteView();
    FileBytes fetched;
    ImageSize size;
    Image decoded;
    if (!view && !succeeds([&] { file = fetched = document_.fetch(json.at("uri").text()); })) return std::nullopt;
    if (!succeeds([&] { size = image_size(file); })) return std::nullopt;
    within(label, [&] { check_image_size(size); });
    check_room(size.width * size.height);
    // Outside succeeds(), where a decoder that runs out of memory would pass for a damaged image. stb keeps a copy.
    const double copies = as_text(file).starts_with("RIFF") ? 1 : 2;
    require_memory(copies * sizeof(decoded.texels[0]) * size.width * size.height, label,
                   "Scale the textures down: a bake needs little detail.");
    if (!succeeds([&] { decoded = decode_image(file); })) return std::nullopt;
    return add(std::move(decoded));
}

void TextureReader::check_room(std::uint64_t texels) const {
    if (texels_ + texels <= limits::texels) return;
    fail("the textures are over the limit of {} texels in all. Scale them down: a bake needs little detail.",
         limits::texels);
}

std::uint32_t TextureReader::add(Image image) {
    check_room(image.texels.size());
    texels_ += image.texels.size();
    loaded_.scene.images.push_back(std::move(image));
    return static_cast<std::uint32_t>(loaded_.scene.images.size() - 1);
}

void remove_unused_images(Scene& scene) {
    std::vector<Image> all = std::exchange(scene.images, {});
    std::map<std::uint32_t, std::uint32_t> renumbered;
    for (Material& m : scene.materials) {
        for (auto* slot :
             {&m.base_color_texture, &m.emission_texture, &m.transmission_texture, &m.metallic_roughness_texture,
              &m.normal_texture, &m.diffuse_transmission_texture, &m.diffuse_transmission_color_texture}) {
            std::optional<Texture>& texture = *slot;
            if (!texture) continue;
            const auto [entry, is_new] = renumbered.emplace(texture->image, scene.images.size());
            if (is_new) scene.images.push_back(std::move(all[texture->image]));
            texture->image = entry->second;
        }
    }
}

}  // namespace libprobe::bake::gltf
