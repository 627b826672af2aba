#include "core/file_format.hpp"

#include <algorithm>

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
constexpr ChunkType lightmap_chunk{'L', 'M', 'A', 'P'}, page_chunk{'L', 'P', 'A', 'G'};

LoadError unknown_required_chunk(ChunkType type) {
    std::replace_if(
        type.begin(), type.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
    return {LoadError::Code::newer_version, "the file needs a newer reader for its chunk '" +
                                                std::string(type.begin(), type.end()) +
                                                "'. Update libprobe, or bake it again with this version."};
}

Result<BakedLevel> read_chunks(const std::filesystem::path& name, const FileParts& parts) {
    const auto file = ChunkFile::open(name);
    const auto places = file ? file->places() : file.error();
    if (!places) return places.error();
    LevelReader reader(parts);
    for (const ChunkPlace& place : *places) {
        if (const auto failure = reader.add(*file, place)) return *failure;
    }
    return reader.finish();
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
    if (level.lightmaps) {
        file.add(lightmap_chunk, false, [&](ByteWriter& out) { write_lightmap_layout(*level.lightmaps, out); });
        for (const LightmapPage& page : level.lightmaps->pages)
            file.add(page_chunk, false, [&](ByteWriter& out) { write_lightmap_page(page, out); });
    }
    if (level.is_preview) file.add(preview_chunk, false, [](ByteWriter& /*out*/) {});
    return file.finish();
}

bool LevelReader::wants(ChunkType type) const {
    if (type == lightmap_chunk || type == page_chunk) return parts_.lightmaps;
    constexpr std::array of_probes{volume_chunk, leak_chunk,   border_chunk,
                                   bricks_chunk, region_chunk, reflection_chunk};
    return parts_.probes || std::find(of_probes.begin(), of_probes.end(), type) == of_probes.end();
}

std::optional<LoadError> LevelReader::add(const ChunkFile& file, const ChunkPlace& place) {
    if (!wants(place.type)) return std::nullopt;
    std::vector<std::byte> bytes;
    const auto chunk = file.chunk(place, bytes);
    return chunk ? add(*chunk) : chunk.error();
}

std::optional<LoadError> LevelReader::add(const Chunk& chunk) {
    if (!wants(chunk.type)) return std::nullopt;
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
    } else if (chunk.type == lightmap_chunk || chunk.type == page_chunk) {
        return add_to_lightmaps(chunk);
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

std::optional<LoadError> LevelReader::add_to_lightmaps(const Chunk& chunk) {
    ByteReader in(chunk.payload);
    if (chunk.type == lightmap_chunk) {
        lightmaps_ = lightmaps_ ? std::nullopt : read_lightmap_layout(in, page_count_);
        if (!lightmaps_) return corrupt_file("the layout of its lightmaps is malformed");
        return std::nullopt;
    }
    auto page = read_lightmap_page(in);
    if (!page || !lightmaps_) return corrupt_file("a page of its lightmaps is malformed");
    lightmaps_->pages.push_back(std::move(*page));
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
    if (lightmaps_) {
        if (lightmaps_->pages.size() != page_count_)
            return corrupt_file("its lightmaps have other pages than they list");
        level_.lightmaps = std::make_shared<BakedLightmaps>(std::move(*lightmaps_));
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
    auto level = read_chunks(file, parts);
    if (level) return level;
    return in_file(file, level.error());
}

}  // namespace libprobe
