#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "io/limits.hpp"

namespace libprobe::bake {

using FileBytes = std::vector<unsigned char>;
using ByteView = std::span<const unsigned char>;

/// The whole of a file or pipe. Throws Error with the reason alone: the caller names the file.
[[nodiscard]] FileBytes read_bytes(const std::filesystem::path& file, std::uint64_t limit = limits::file_bytes);

/// A path that was written into a file in `folder`, perhaps on Windows.
[[nodiscard]] std::filesystem::path resolve_path(const std::filesystem::path& folder, std::string_view written);

inline std::string_view as_text(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace libprobe::bake
