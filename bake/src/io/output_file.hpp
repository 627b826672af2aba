#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "libprobe/bake/error.hpp"

namespace libprobe::bake {

/// Names the file, the system's reason for `error_number`, and the way out.
[[nodiscard]] Error write_error(const std::filesystem::path& file, int error_number);

/// Returns when all the bytes are on the disk, or false with errno set.
[[nodiscard]] bool write_durably(int descriptor, std::span<const std::byte> bytes);

/// Throws the Error that save() would, so that no bake is spent on an output that cannot be written.
void check_writable(const std::filesystem::path& file);

/// Throws Error if `output` is one of `inputs`, under any name or link.
void check_is_no_input(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

/// As save(), but tries again for as long as the disk is full and `make_room` returns true.
void save_making_room(const std::filesystem::path& file, std::span<const std::byte> bytes,
                      const std::function<bool()>& make_room);

}  // namespace libprobe::bake
