#include "core/file_format.hpp"

#include <algorithm>
#include <fstream>

#include "core/reflection_probe.hpp"
#include "core/volume_border.hpp"
#include "core/volume_chunks.hpp"

namespace libprobe {
namespace {

constexpr ChunkType volume_chunk{'V', 'O', 'L', 'M'};
// These three and the regions belong to the last volume before them.
constexpr ChunkType leak_chunk{'L', 'E', 'A', 'K'};
constexpr ChunkType border_chunk{'B', 'O', 'R', 'D'};
constexpr ChunkType bricks_chunk{'B', 'R', 'I', 'K'};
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
        if (volume->border) file.add(border_chunk, false, [&](ByteWriter& out) { write_border(*volume->border, out); });
        if (!volume->bricks) continue;
        file.add(bricks_chunk, false, [&](ByteWriter& out) { write_brick_directory(*volume->bricks, out); });
        for (const auto& region : volume->bricks->regions)
            file.add(region_chunk, false, [&](ByteWriter& out) { write_region(pack_region(*region), out); });
    }
    for (const auto& probe : level.reflection_probes) {
        file.add(reflection_chunk, false, [&](ByteWriter& out) { write_reflection_probe(*probe, out); });
    }
    if (level.is_preview) file.add(preview_chunk, false, [](ByteWriter& /*out*/) {});
    return file.finish();
}

std::optional<LoadError> LevelReader::add(const Chunk& chunk) {
    ByteReader in(chunk.payload);
    if (chunk.type == volume_chunk) {
        auto volume = read_volume(in);
        if (!volume) return corrupt_file("volume " + std::to_string(volumes_.size()) + " is malformed");
        volumes_.push_back(std::move(*volume));
        directories_.emplace_back();
        regions_.emplace_back();
    } else if (chunk.type == leak_chunk || chunk.type == border_chunk || chunk.type == bricks_chunk ||
               chunk.type == region_chunk) {
        return add_to_volume(chunk);
    } else if (chunk.type == reflection_chunk) {
        if (!parts_.reflections) return std::nullopt;
        auto probe = read_reflection_probe(in);
        if (!probe) return corrupt_file("a reflection probe is malformed");
        level_.reflection_probes.push_back(std::move(probe));
    } else if (chunk.type == preview_chunk) {
        level_.is_preview = true;
    } else if (chunk.required) {
        return unknown_required_chunk(chunk.type);
    }
    return std::nullopt;
}

std::optional<LoadError> LevelReader::add_to_volume(const Chunk& chunk) {
    if (volumes_.empty()) return corrupt_file("a part of a volume comes before any volume");
    Volume& volume = volumes_.back();
    ByteReader in(chunk.payload);
    if (chunk.type == leak_chunk) {
        if (!parts_.leak_data) return std::nullopt;
        auto leak = volume.layout.leak ? std::nullopt : read_leak_data(in, volume);
        if (!leak) return corrupt_file("its leak data is malformed");
        volume.layout.leak = std::make_shared<LeakData>(std::move(*leak));
    } else if (chunk.type == border_chunk) {
        auto border = read_border(in);
        if (!border) return corrupt_file("the border of a volume is malformed");
        volume.border = std::make_shared<VolumeBorder>(std::move(*border));
    } else if (chunk.type == bricks_chunk) {
        auto directory = directories_.back().table ? std::nullopt : read_brick_directory(in);
        if (!directory) return corrupt_file("its directory of bricks is malformed");
        directories_.back() = std::move(*directory);
    } else {
        const auto id = skip_region();
        if (!id) return id.error();
        regions_.back().back() = read_region(in, directories_.back(), id->region, parts_.leak_data);
        if (!regions_.back().back()) return corrupt_file("a region of bricks is malformed");
    }
    return std::nullopt;
}

Result<LevelReader::RegionId> LevelReader::skip_region() {
    if (volumes_.empty() || regions_.back().size() >= directories_.back().resident_bytes.size())
        return corrupt_file("it has a region of bricks that no directory lists");
    regions_.back().emplace_back();
    return RegionId{volumes_.size() - 1, regions_.back().size() - 1};
}

Result<BakedLevel> LevelReader::finish() {
    for (std::size_t i = 0; i < volumes_.size(); ++i) {
        if (regions_[i].size() < directories_[i].resident_bytes.size())
            return corrupt_file("a region of bricks is missing");
        if (directories_[i].table)
            volumes_[i].bricks = std::make_shared<Bricks>(directories_[i].table, std::move(regions_[i]));
        level_.volumes.push_back(std::make_shared<Volume>(std::move(volumes_[i])));
    }
    index_volumes(level_);
    return std::move(level_);
}

LoadError in_file(const std::filesystem::path& file, const LoadError& error) {
    const std::u8string name = file.u8string();
    return {error.code, std::string(name.begin(), name.end()) + ": " + error.message};
}

Result<BakedLevel> read_probe_file(std::span<const std::byte> bytes, const FileParts& parts) {
    const auto chunks = split_chunks(bytes);
    if (!chunks) return chunks.error();
    LevelReader reader(parts);
    for (const Chunk& chunk : *chunks) {
        if (const auto failure = reader.add(chunk)) return *failure;
    }
    return reader.finish();
}

Result<BakedLevel> read_probe_file(const std::filesystem::path& file, const FileParts& parts) {
    const auto bytes = read_file_bytes(file);
    auto level = bytes ? read_probe_file(*bytes, parts) : bytes.error();
    if (level) return level;
    return in_file(file, level.error());
}

}  // namespace libprobe
