#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace libprobe::bake {

/// `level` runs from 1, which is as quick as a disk, to 22. Both throw Error.
[[nodiscard]] std::vector<std::byte> zstd_compressed(std::span<const std::byte> bytes, int level);
/// Only for what that gave, since it trusts the size that the stream states.
[[nodiscard]] std::vector<std::byte> zstd_expanded(std::span<const std::byte> packed);

}  // namespace libprobe::bake
