#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace libprobe {

/// XXH64. To hash several pieces, give each the result of the one before as its seed.
[[nodiscard]] std::uint64_t checksum(std::span<const std::byte> bytes, std::uint64_t seed = 0) noexcept;

}  // namespace libprobe
