#pragma once

// Values as Godot 4 writes them in a .tres or .tscn file of format 4.

#include <span>
#include <string>
#include <string_view>

#include "core/turned_box.hpp"

namespace libprobe::bake::godot {

/// Any text, between quotes.
[[nodiscard]] std::string string(std::string_view text);
[[nodiscard]] std::string vector3(const Vec3& v);
[[nodiscard]] std::string transform(const Vec3& origin, const Quaternion& rotation);
/// The properties of lights and skies are sRGB.
[[nodiscard]] std::string srgb_color(const Rgb& linear);

/// An Image sub-resource in RGB9E5, with no mips.
[[nodiscard]] std::string image(std::string_view id, std::uint32_t width, std::uint32_t height,
                                std::span<const Rgb> texels);

}  // namespace libprobe::bake::godot
