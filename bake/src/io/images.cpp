#include "io/images.hpp"

#include <stb_image.h>
#include <stb_image_write.h>
#include <webp/decode.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <memory>

#include <algorithm>
#include <cmath>

#include "io/fail.hpp"
#include "io/ktx2_image.hpp"

namespace libprobe::bake {
namespace {

bool is_webp(ByteView file) {
    return file.size() >= 12 && as_text(file).starts_with("RIFF") && as_text(file).substr(8, 4) == "WEBP";
}

int stb_length(ByteView file) {
    if (file.size() > INT_MAX) fail("is larger than the limit of 2 GiB");
    return static_cast<int>(file.size());
}

}  // namespace

void check_image_size(ImageSize size) {
    if (std::max(size.width, size.height) > limits::image_side) {
        fail("is {} x {} texels, over the limit of {} a side. Scale it down.", size.width, size.height,
             limits::image_side);
    }
}

ImageSize image_size(ByteView file) {
    if (is_ktx(file)) return ktx2_size(file);
    int width = 0, height = 0, channels = 0;
    const int known = is_webp(file) ? WebPGetInfo(file.data(), file.size(), &width, &height)
                                    : stbi_info_from_memory(file.data(), stb_length(file), &width, &height, &channels);
    if (known == 0 || width <= 0 || height <= 0) fail("is not a readable PNG, JPEG, WebP or KTX2 image");
    return {static_cast<std::uint64_t>(width), static_cast<std::uint64_t>(height)};
}

Image decode_image(ByteView file) {
    if (is_ktx(file)) return decode_ktx2(file);
    const ImageSize size = image_size(file);
    check_image_size(size);
    // stb can loop for ever on a damaged one.
    if (as_text(file).starts_with("#?")) fail("is a Radiance image, which only a sky may be");

    Image image{static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height)};
    if (is_webp(file)) {
        image.texels.resize(size.width * size.height);
        if (WebPDecodeRGBAInto(file.data(), file.size(), reinterpret_cast<std::uint8_t*>(image.texels.data()),
                               4 * image.texels.size(), static_cast<int>(4 * size.width)) == nullptr) {
            fail("is a damaged WebP image");
        }
        return image;
    }
    int width = 0, height = 0, channels = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> texels(
        stbi_load_from_memory(file.data(), stb_length(file), &width, &height, &channels, 4), stbi_image_free);
    if (!texels || std::uint64_t(width) != size.width || std::uint64_t(height) != size.height) fail("is damaged");
    image.texels.resize(size.width * size.height);
    std::memcpy(image.texels.data(), texels.get(), 4 * image.texels.size());
    return image;
}

std::vector<std::byte> encode_png(const Image& image) {
    std::vector<std::byte> file;
    const auto append = [](void* destination, void* data, int size) {
        auto& bytes = *static_cast<std::vector<std::byte>*>(destination);
        bytes.insert(bytes.end(), static_cast<std::byte*>(data), static_cast<std::byte*>(data) + size);
    };
    const int width = static_cast<int>(image.width), height = static_cast<int>(image.height);
    if (stbi_write_png_to_func(append, &file, width, height, 4, image.texels.data(), 4 * width) == 0) {
        fail("cannot encode a PNG of {} x {} texels", width, height);
    }
    return file;
}

const std::array<float, 256> srgb_to_linear = [] {
    std::array<float, 256> table{};
    for (int code = 0; code < 256; ++code) {
        const double x = code / 255.0;
        table[code] = static_cast<float>(x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4));
    }
    return table;
}();

std::shared_ptr<const SkyImage> load_cookie(const std::filesystem::path& file) {
    return within(path_text(file), [&] {
        const FileBytes bytes = read_bytes(file);
        if (const auto [width, height] = image_size(bytes); std::max(width, height) > limits::cookie_side)
            fail("it is {} x {}, over the limit of {} a side for a cookie. Scale it down.", width, height,
                 limits::cookie_side);
        const Image image = decode_image(bytes);
        SkyImage cookie{image.width, image.height};
        cookie.texels.reserve(image.texels.size());
        for (const auto& [r, g, b, a] : image.texels)
            cookie.texels.push_back({srgb_to_linear[r], srgb_to_linear[g], srgb_to_linear[b]});
        return std::make_shared<const SkyImage>(std::move(cookie));
    });
}

}  // namespace libprobe::bake
