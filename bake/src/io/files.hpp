#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/limits.hpp"

namespace libprobe::bake {

using FileBytes = std::vector<unsigned char>;
using ByteView = std::span<const unsigned char>;

/// The whole of a file or pipe. Throws Error with the reason alone: the caller names the file.
[[nodiscard]] FileBytes read_bytes(const std::filesystem::path& file, std::uint64_t limit = limits::file_bytes);

/// Up to `count`, or none if it cannot be read.
[[nodiscard]] std::string first_bytes(const std::filesystem::path& file, std::size_t count);

/// A path that was written into a file in `folder`, perhaps on Windows.
[[nodiscard]] std::filesystem::path resolve_path(const std::filesystem::path& folder, std::string_view written);

inline ByteView text_bytes(std::string_view text) {
    return {reinterpret_cast<const unsigned char*>(text.data()), text.size()};
}

inline std::string_view as_text(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace libprobe::bake
