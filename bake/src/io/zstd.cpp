#include "io/zstd.hpp"

#include <zstd.h>

#include "io/fail.hpp"

namespace libprobe::bake {
namespace {

std::size_t checked_zstd_size(std::size_t result) {
    if (ZSTD_isError(result) != 0) fail("zstd failed: {}", ZSTD_getErrorName(result));
    return result;
}

}  // namespace

std::vector<std::byte> zstd_compressed(std::span<const std::byte> bytes, int level) {
    std::vector<std::byte> packed(ZSTD_compressBound(bytes.size()));
    packed.resize(checked_zstd_size(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), level)));
    packed.shrink_to_fit();
    return packed;
}

std::vector<std::byte> zstd_expanded(std::span<const std::byte> packed) {
    const std::uint64_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    if (size >= ZSTD_CONTENTSIZE_ERROR) fail("zstd failed: the stream states no size.");
    std::vector<std::byte> bytes(size);
    checked_zstd_size(ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size()));
    return bytes;
}

}  // namespace libprobe::bake
