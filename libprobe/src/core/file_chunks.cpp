#include "core/file_chunks.hpp"

#include <algorithm>
#include <string>

#include "core/checksum.hpp"

namespace libprobe {
namespace {

// As in PNG, the first byte and the line ending show a transfer that treated the file as text.
constexpr std::array<char, 8> magic{'\x89', 'P', 'R', 'O', 'B', 'E', '\r', '\n'};
constexpr std::size_t chunk_alignment = 16;
constexpr std::uint32_t required_flag = 1;

struct FileHeader {
    std::array<char, 8> signature = magic;
    std::uint32_t version = file_version, reserved = 0;
    std::uint64_t file_bytes = 0;
    std::uint64_t checksum = 0;  ///< Of the fields above.
};

struct ChunkHeader {
    std::uint64_t checksum = 0;  ///< Of all that follows it in the chunk, padding included.
    ChunkType type{};
    std::uint32_t flags = 0;
    std::uint64_t payload_bytes = 0, reserved = 0;
};

static_assert(sizeof(FileHeader) == file_header_size && sizeof(ChunkHeader) == ChunkPlace::header_size);

std::uint64_t header_checksum(const FileHeader& header) {
    return checksum(std::as_bytes(std::span(&header, 1)).first(offsetof(FileHeader, checksum)));
}

LoadError truncated_file(std::uint64_t found, const std::string& expected) {
    return {LoadError::Code::truncated, "the file is truncated: it has " + std::to_string(found) + " bytes of " +
                                            expected + ". Copy or bake it again."};
}

LoadError damaged_chunk(std::uint64_t start) {
    return corrupt_file("the chunk at byte " + std::to_string(start) + " is damaged");
}

}  // namespace

ChunkWriter::ChunkWriter() {
    out_.write(FileHeader{});
}

void ChunkWriter::add(ChunkType type, bool required, const std::function<void(ByteWriter&)>& write_payload) {
    const std::size_t start = out_.bytes().size();
    ChunkHeader header{.type = type, .flags = required ? required_flag : 0};
    out_.write(header);
    write_payload(out_);
    header.payload_bytes = out_.bytes().size() - start - sizeof header;
    out_.align(chunk_alignment);

    const std::span chunk = out_.bytes().subspan(start);
    std::memcpy(chunk.data(), &header, sizeof header);
    header.checksum = checksum(chunk.subspan(sizeof header.checksum));
    std::memcpy(chunk.data(), &header, sizeof header);
}

std::vector<std::byte> ChunkWriter::finish() {
    FileHeader header{.file_bytes = out_.bytes().size()};
    header.checksum = header_checksum(header);
    std::memcpy(out_.bytes().data(), &header, sizeof header);
    return out_.take();
}

LoadError corrupt_file(const std::string& cause) {
    return {LoadError::Code::corrupt, "the file is corrupt: " + cause + ". Copy or bake it again."};
}

Result<std::uint64_t> stated_file_size(std::span<const std::byte> start) {
    const auto signature = std::as_bytes(std::span(magic)).first(std::min(magic.size(), start.size()));
    if (!std::equal(signature.begin(), signature.end(), start.begin())) {
        return LoadError{LoadError::Code::not_a_probe_file, "this is not a probe file. probe-bake writes those."};
    }
    if (start.size() < sizeof(FileHeader)) return truncated_file(start.size(), "its 32-byte header");
    const auto header = ByteReader(start).read<FileHeader>();
    // Before the checksum, which a later version may define in another way.
    if (header.version > file_version) {
        return LoadError{LoadError::Code::newer_version,
                         "the file has format version " + std::to_string(header.version) + ", newer than the " +
                             std::to_string(file_version) +
                             " that libprobe " LIBPROBE_VERSION
                             " reads. Update libprobe, or bake it again with this version."};
    }
    if (header.checksum != header_checksum(header) || header.version == 0 || header.file_bytes < sizeof header) {
        return corrupt_file("its header is damaged");
    }
    return header.file_bytes;
}

std::optional<LoadError> check_file_size(std::span<const std::byte> start, std::uint64_t size) {
    const auto stated = stated_file_size(start);
    if (!stated) return stated.error();
    if (size < *stated) return truncated_file(size, std::to_string(*stated));
    if (size > *stated) return corrupt_file("it goes on past its " + std::to_string(*stated) + " bytes");
    return std::nullopt;
}

Result<ChunkPlace> place_chunk(std::span<const std::byte> header, std::uint64_t start, std::uint64_t file_size) {
    ByteReader in(header);
    const auto fields = in.read<ChunkHeader>();
    if (!in.ok() || fields.payload_bytes > (file_size - start - sizeof fields) / chunk_alignment * chunk_alignment)
        return damaged_chunk(start);
    return ChunkPlace{fields.type, start,
                      sizeof fields + (fields.payload_bytes + chunk_alignment - 1) / chunk_alignment * chunk_alignment};
}

Result<Chunk> check_chunk(std::span<const std::byte> bytes, const ChunkPlace& place) {
    ByteReader in(bytes);
    const auto header = in.read<ChunkHeader>();
    if (header.checksum != checksum(bytes.subspan(sizeof header.checksum)) || header.payload_bytes > in.remaining())
        return damaged_chunk(place.start);
    return Chunk{header.type, (header.flags & required_flag) != 0,
                 bytes.subspan(sizeof header, static_cast<std::size_t>(header.payload_bytes))};
}

Result<std::vector<Chunk>> split_chunks(std::span<const std::byte> file) {
    if (const auto failure = check_file_size(file, file.size())) return *failure;
    std::vector<Chunk> chunks;
    for (std::size_t start = sizeof(FileHeader); start < file.size();) {
        const auto place = place_chunk(file.subspan(start), start, file.size());
        if (!place) return place.error();
        const auto chunk = check_chunk(file.subspan(start, static_cast<std::size_t>(place->size)), *place);
        if (!chunk) return chunk.error();
        chunks.push_back(*chunk);
        start += static_cast<std::size_t>(place->size);
    }
    return chunks;
}

}  // namespace libprobe
