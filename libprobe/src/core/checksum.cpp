#include "core/checksum.hpp"

#define XXH_INLINE_ALL  // A game links no library for it.
#include <xxhash.h>

namespace libprobe {

std::uint64_t checksum(std::span<const std::byte> bytes, std::uint64_t seed) noexcept {
    return XXH64(bytes.data(), bytes.size(), seed);
}

}  // namespace libprobe
