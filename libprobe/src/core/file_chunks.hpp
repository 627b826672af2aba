#pragma once

// The container of a baked file, which knows nothing of what its chunks hold.

#include <array>
#include <cstdint>
#include <functional>

#include "core/bytes.hpp"
#include "libprobe/result.hpp"

namespace libprobe {

inline constexpr std::uint32_t file_version = 1;

using ChunkType = std::array<char, 4>;

struct Chunk {
    ChunkType type{};
    bool required = false;  ///< A reader that does not know the type must refuse the file, and not skip the chunk.
    std::span<const std::byte> payload;
};

class ChunkWriter {
public:
    ChunkWriter();

    /// The payload starts at a multiple of 16 bytes.
    void add(ChunkType type, bool required, const std::function<void(ByteWriter&)>& write_payload);
    [[nodiscard]] std::vector<std::byte> finish();

private:
    ByteWriter out_;
};

/// The size that a file states in its first `file_header_size` bytes, or the reason not to read on.
inline constexpr std::size_t file_header_size = 32;
Result<std::uint64_t> stated_file_size(std::span<const std::byte> start);

/// Checks every byte of `file`. The chunks point into it.
Result<std::vector<Chunk>> split_chunks(std::span<const std::byte> file);

[[nodiscard]] LoadError corrupt_file(const std::string& cause);

}  // namespace libprobe
