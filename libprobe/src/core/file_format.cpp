#include "core/file_format.hpp"

#include <algorithm>
#include <fstream>

#include "core/file_chunks.hpp"
#include "core/reflection_probe.hpp"
#include "core/volume_chunks.hpp"

namespace libprobe {
namespace {

constexpr ChunkType volume_chunk{'V', 'O', 'L', 'M'};
constexpr ChunkType leak_chunk{'L', 'E', 'A', 'K'};  // Belongs to the last volume before it.
constexpr ChunkType reflection_chunk{'R', 'E', 'F', 'L'};
constexpr ChunkType preview_chunk{'P', 'R', 'E', 'V'};  // Empty: that it is there says all.

LoadError unknown_required_chunk(ChunkType type) {
    std::replace_if(
        type.begin(), type.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
    return {LoadError::Code::newer_version, "the file needs a newer reader for its chunk '" +
                                                std::string(type.begin(), type.end()) +
                                                "'. Update libprobe, or bake it again with this version."};
}

Result<std::vector<std::byte>> read_file_bytes(const std::filesystem::path& file) {
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(file, failure);
    if (failure) return LoadError{LoadError::Code::io, "cannot read the file: " + failure.message() + "."};
    std::ifstream stream(file, std::ios::binary);
    std::vector<std::byte> bytes;
    const auto read_up_to = [&](std::uintmax_t end) {
        const std::size_t start = bytes.size();
        bytes.resize(static_cast<std::size_t>(std::min(end, size)));
        stream.read(reinterpret_cast<char*>(bytes.data() + start), static_cast<std::streamsize>(bytes.size() - start));
    };
    // The header comes first, so that a large file of another kind is refused unread. One byte more shows a tail.
    read_up_to(file_header_size);
    if (const auto stated = stated_file_size(bytes)) read_up_to(std::min<std::uintmax_t>(*stated, size) + 1);
    if (!stream) return LoadError{LoadError::Code::io, "cannot read the file. Check its permissions."};
    return bytes;
}

}  // namespace

std::vector<std::byte> write_probe_file(const BakedLevel& level) {
    ChunkWriter file;
    for (const auto& volume : level.volumes) {
        file.add(volume_chunk, true, [&](ByteWriter& out) { write_volume(*volume, out); });
        if (volume->layout.leak)
            file.add(leak_chunk, false, [&](ByteWriter& out) { write_leak_data(*volume->layout.leak, out); });
    }
    for (const auto& probe : level.reflection_probes) {
        file.add(reflection_chunk, false, [&](ByteWriter& out) { write_reflection_probe(*probe, out); });
    }
    if (level.is_preview) file.add(preview_chunk, false, [](ByteWriter& /*out*/) {});
    return file.finish();
}

Result<BakedLevel> read_probe_file(std::span<const std::byte> bytes, const FileParts& parts) {
    const auto chunks = split_chunks(bytes);
    if (!chunks) return chunks.error();
    BakedLevel level;
    std::shared_ptr<Volume> last_volume;
    for (const Chunk& chunk : *chunks) {
        ByteReader in(chunk.payload);
        if (chunk.type == volume_chunk) {
            auto volume = read_volume(in);
            if (!volume) return corrupt_file("volume " + std::to_string(level.volumes.size()) + " is malformed");
            last_volume = std::make_shared<Volume>(std::move(*volume));
            level.volumes.push_back(last_volume);
        } else if (chunk.type == leak_chunk) {
            if (!parts.leak_data) continue;
            auto leak = last_volume && !last_volume->layout.leak ? read_leak_data(in, *last_volume) : std::nullopt;
            if (!leak) return corrupt_file("its leak data is malformed");
            last_volume->layout.leak = std::make_shared<LeakData>(std::move(*leak));
        } else if (chunk.type == reflection_chunk) {
            if (!parts.reflections) continue;
            auto probe = read_reflection_probe(in);
            if (!probe) return corrupt_file("a reflection probe is malformed");
            level.reflection_probes.push_back(std::move(probe));
        } else if (chunk.type == preview_chunk) {
            level.is_preview = true;
        } else if (chunk.required) {
            return unknown_required_chunk(chunk.type);
        }
    }
    return level;
}

Result<BakedLevel> read_probe_file(const std::filesystem::path& file, const FileParts& parts) {
    const auto bytes = read_file_bytes(file);
    auto level = bytes ? read_probe_file(*bytes, parts) : bytes.error();
    if (level) return level;
    const std::u8string name = file.u8string();
    return LoadError{level.error().code, std::string(name.begin(), name.end()) + ": " + level.error().message};
}

}  // namespace libprobe
