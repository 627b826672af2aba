#pragma once

#include <filesystem>
#include <span>

#include "libprobe/bake/error.hpp"

namespace libprobe::bake {

/// Names the file, the system's reason for `error_number`, and the way out.
[[nodiscard]] Error write_error(const std::filesystem::path& file, int error_number);

/// Returns when all the bytes are on the disk, or false with errno set.
[[nodiscard]] bool write_durably(int descriptor, std::span<const std::byte> bytes);

/// Throws the Error that save() would, so that no bake is spent on an output that cannot be written.
void check_writable(const std::filesystem::path& file);

}  // namespace libprobe::bake
