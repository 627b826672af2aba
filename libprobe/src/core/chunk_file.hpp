#pragma once

// A baked file that is read a chunk at a time, so that what is not wanted stays on the disk.

#include <filesystem>

#include "core/file_chunks.hpp"

namespace libprobe {

struct ChunkFile {
    /// Fills all of `bytes` from `offset`, and returns whether it could.
    std::function<bool(std::uint64_t offset, std::span<std::byte> bytes)> read;
    std::uint64_t size = 0;

    static Result<ChunkFile> open(const std::filesystem::path& file);

    /// Checks the header, and finds the chunks without reading their content.
    [[nodiscard]] Result<std::vector<ChunkPlace>> places() const;
    /// The chunk points into `bytes`.
    [[nodiscard]] Result<Chunk> chunk(const ChunkPlace& place, std::vector<std::byte>& bytes) const;
};

}  // namespace libprobe
