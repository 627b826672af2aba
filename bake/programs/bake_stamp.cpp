#include "bake_stamp.hpp"

#include "core/chunk_file.hpp"
#include "io/warnings.hpp"

namespace libprobe::programs {
namespace {

constexpr ChunkType stamp_chunk{'S', 'T', 'M', 'P'};

}  // namespace

bake::Bytes with_stamp(std::span<const std::byte> baked, const BakeStamp& stamp) {
    ChunkWriter file;
    const auto chunks = split_chunks(baked);
    for (const Chunk& chunk : *chunks)
        file.add(chunk.type, chunk.required, [&](ByteWriter& out) { out.write_array(chunk.payload); });
    file.add(stamp_chunk, false, [&](ByteWriter& out) {
        out.write(stamp.fingerprint);
        bake::write_warnings(stamp.warnings, out);
    });
    return file.finish();
}

std::optional<BakeStamp> read_stamp(const std::filesystem::path& file) {
    const auto opened = ChunkFile::open(file);
    const auto places = opened ? opened->places() : opened.error();
    if (!places) return std::nullopt;
    std::optional<BakeStamp> stamp;
    bake::Bytes bytes;
    for (const ChunkPlace& place : *places) {
        const auto chunk = opened->chunk(place, bytes);
        if (!chunk) return std::nullopt;
        if (chunk->type != stamp_chunk) continue;
        ByteReader in(chunk->payload);
        stamp = {in.read<bake::Fingerprint>(), bake::read_warnings(in)};
        if (!in.ok()) return std::nullopt;
    }
    return stamp;
}

}  // namespace libprobe::programs
