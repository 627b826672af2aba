#include "record/record.hpp"

#include "core/file_chunks.hpp"
#include "io/warnings.hpp"
#include "libprobe/bake/error.hpp"

namespace libprobe::bake {
namespace {

constexpr ChunkType nodes_chunk{'N', 'O', 'D', 'E'}, light_chunk{'S', 'E', 'T', 'S'}, stamp_chunk{'S', 'T', 'M', 'P'};

}  // namespace

Bytes with_record(std::span<const std::byte> baked, const BakeRecord& record) {
    ChunkWriter file;
    const auto chunks = split_chunks(baked);
    for (const Chunk& chunk : *chunks)
        file.add(chunk.type, chunk.required, [&](ByteWriter& out) { out.write_array(chunk.payload); });
    if (!record.node_signatures.empty())
        file.add(nodes_chunk, false, [&](ByteWriter& out) { out.write_array(record.node_signatures); });
    file.add(light_chunk, false, [&](ByteWriter& out) { record.light.value().write(out); });
    file.add(stamp_chunk, false, [&](ByteWriter& out) {
        out.write(record.fingerprint.value());
        write_warnings(record.warnings, out);
    });
    return file.finish();
}

BakeRecord read_record(std::span<const std::byte> file) {
    const auto chunks = split_chunks(file);
    if (!chunks) throw Error(chunks.error().message);
    BakeRecord record;
    for (const Chunk& chunk : *chunks) {
        ByteReader in(chunk.payload);
        if (chunk.type == nodes_chunk) {
            record.node_signatures = in.read_array<std::uint32_t>(in.remaining() / sizeof(std::uint32_t));
        } else if (chunk.type == light_chunk) {
            record.light.emplace(in);
        } else if (chunk.type == stamp_chunk) {
            record.fingerprint = in.read<Fingerprint>();
            record.warnings = read_warnings(in);
        }
        if (!in.ok()) throw Error(corrupt_file("the record of what it was baked from is malformed").message);
    }
    return record;
}

}  // namespace libprobe::bake
