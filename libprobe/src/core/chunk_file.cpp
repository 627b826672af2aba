#include "core/chunk_file.hpp"

#include <algorithm>
#include <fstream>
#include <memory>

namespace libprobe {
namespace {

std::optional<LoadError> read_span(const ChunkFile& file, std::uint64_t start, std::uint64_t size,
                                   std::vector<std::byte>& bytes) {
    bytes.resize(static_cast<std::size_t>(std::min(size, file.size - start)));
    if (file.read(start, bytes)) return std::nullopt;
    return LoadError{LoadError::Code::io, "cannot read " + std::to_string(bytes.size()) + " bytes from byte " +
                                              std::to_string(start) + ". Check that the file is still there."};
}

}  // namespace

Result<ChunkFile> ChunkFile::open([[maybe_unused]] const std::filesystem::path& file) {
#ifdef __wasi__
    return LoadError{LoadError::Code::io, "this build has no file system. Load the file from memory."};
#else
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(file, failure);
    if (failure) return LoadError{LoadError::Code::io, "cannot read the file: " + failure.message() + "."};
    const auto stream = std::make_shared<std::ifstream>(file, std::ios::binary);
    if (!*stream) return LoadError{LoadError::Code::io, "cannot read the file. Check its permissions."};
    const auto read = [stream](std::uint64_t offset, std::span<std::byte> bytes) {
        stream->clear();
        stream->seekg(static_cast<std::streamoff>(offset));
        return stream->read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size())).good();
    };
    return ChunkFile{read, size};
#endif
}

Result<std::vector<ChunkPlace>> ChunkFile::places() const {
    std::vector<std::byte> header;
    if (const auto failure = read_span(*this, 0, file_header_size, header)) return *failure;
    if (const auto failure = check_file_size(header, size)) return *failure;
    std::vector<ChunkPlace> found;
    for (std::uint64_t start = file_header_size; start < size; start += found.back().size) {
        if (const auto failure = read_span(*this, start, ChunkPlace::header_size, header)) return *failure;
        const auto place = place_chunk(header, start, size);
        if (!place) return place.error();
        found.push_back(*place);
    }
    return found;
}

Result<Chunk> ChunkFile::chunk(const ChunkPlace& place, std::vector<std::byte>& bytes) const {
    if (const auto failure = read_span(*this, place.start, place.size, bytes)) return *failure;
    return check_chunk(bytes, place);
}

}  // namespace libprobe
