#pragma once

// Paths as UTF-8, which all of libprobe's text is. On Windows, path::string() and a path made from a std::string go
// through the user's code page, and lose every other script.

#include <filesystem>
#include <string>
#include <string_view>

namespace libprobe {

[[nodiscard]] inline std::string path_text(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

[[nodiscard]] inline std::filesystem::path text_path(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

}  // namespace libprobe
