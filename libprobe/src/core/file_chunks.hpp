#pragma once

// The container of a baked file, which knows nothing of what its chunks hold.

#include <array>
#include <cstdint>
#include <functional>
#include <optional>

#include "core/bytes.hpp"
#include "libprobe/result.hpp"

namespace libprobe {

inline constexpr std::uint32_t file_version = 2;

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

/// A chunk as its header states it, before its checksum is known to hold.
struct ChunkPlace {
    static constexpr std::size_t header_size = 32;

    ChunkType type{};
    std::uint64_t start = 0, size = 0;  ///< In the file, with the header and the padding.
};

/// `header` was read at `start`, in a file of `file_size` bytes.
Result<ChunkPlace> place_chunk(std::span<const std::byte> header, std::uint64_t start, std::uint64_t file_size);
/// `bytes` were read at `place`. The chunk points into them.
Result<Chunk> check_chunk(std::span<const std::byte> bytes, const ChunkPlace& place);

/// Why a file whose header is `start` cannot have `size` bytes, if it cannot.
[[nodiscard]] std::optional<LoadError> check_file_size(std::span<const std::byte> start, std::uint64_t size);

/// Checks every byte of `file`. The chunks point into it.
Result<std::vector<Chunk>> split_chunks(std::span<const std::byte> file);

[[nodiscard]] LoadError corrupt_file(const std::string& cause);

}  // namespace libprobe
