#include "export/godot_text.hpp"

#include <fmt/core.h>

#include <vector>

#include "core/rgb9e5.hpp"

namespace libprobe::bake::godot {
namespace {

std::string base64(std::span<const std::byte> bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t i = 0; i < bytes.size(); i += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - i);
        std::uint32_t group = 0;
        for (std::size_t k = 0; k < count; ++k) group |= std::to_integer<std::uint32_t>(bytes[i + k]) << (16 - 8 * k);
        for (std::size_t k = 0; k < 4; ++k) text += k <= count ? digits[group >> (18 - 6 * k) & 63] : '=';
    }
    return text;
}

}  // namespace

std::string string(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\') quoted += '\\';
        quoted += c;
    }
    return quoted + '"';
}

std::string vector3(const Vec3& v) {
    return fmt::format("Vector3({}, {}, {})", v.x, v.y, v.z);
}

std::string transform(const Vec3& origin, const Quaternion& rotation) {
    const Vec3 x = rotated(rotation, {1, 0, 0}), y = rotated(rotation, {0, 1, 0}), z = rotated(rotation, {0, 0, 1});
    std::string text = "Transform3D(";
    for (int row = 0; row < 3; ++row) text += fmt::format("{}, {}, {}, ", x[row], y[row], z[row]);
    return text + fmt::format("{}, {}, {})", origin.x, origin.y, origin.z);
}

std::string srgb_color(const Rgb& linear) {
    const auto encoded = [](float c) { return c <= 0.0031308f ? 12.92f * c : 1.055f * std::pow(c, 1 / 2.4f) - 0.055f; };
    return fmt::format("Color({:.6g}, {:.6g}, {:.6g}, 1)", encoded(linear.r), encoded(linear.g), encoded(linear.b));
}

std::string image(std::string_view id, std::uint32_t width, std::uint32_t height, std::span<const Rgb> texels) {
    std::vector<std::uint32_t> words(texels.size());
    std::ranges::transform(texels, words.begin(), encode_rgb9e5);
    return fmt::format(R"([sub_resource type="Image" id="{}"]
data = {{
"data": PackedByteArray("{}"),
"format": "RGBE9995",
"height": {},
"mipmaps": false,
"width": {}
}}

)",
                       id, base64(std::as_bytes(std::span(words))), height, width);
}

}  // namespace libprobe::bake::godot
