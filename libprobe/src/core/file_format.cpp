#include "core/file_format.hpp"

#include <algorithm>

#include "core/group_chunks.hpp"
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
constexpr ChunkType turned_box_chunk{'T', 'B', 'O', 'X'};  // Of the last reflection probe.
constexpr ChunkType preview_chunk{'P', 'R', 'E', 'V'};     // Empty: that it is there says all.
constexpr ChunkType lightmap_chunk{'L', 'M', 'A', 'P'}, page_chunk{'L', 'P', 'A', 'G'};
constexpr ChunkType groups_chunk{'G', 'R', 'P', 'S'};
// Each of these belongs to the last grid or region, reflection probe, or page before it.
constexpr ChunkType probe_layers_chunk{'G', 'P', 'R', 'B'}, probe_occlusion_chunk{'O', 'P', 'R', 'B'};
constexpr ChunkType cubemap_layer_chunk{'G', 'R', 'E', 'F'};
constexpr ChunkType page_layers_chunk{'G', 'P', 'A', 'G'}, page_occlusion_chunk{'O', 'P', 'A', 'G'};
constexpr ChunkType probe_suns_chunk{'S', 'P', 'R', 'B'}, page_suns_chunk{'S', 'P', 'A', 'G'};

template <class Probes>
void add_light_chunks(const Probes& probes, ChunkWriter& file) {
    if (probes.light.layers)
        file.add(probe_layers_chunk, false, [&](ByteWriter& out) { write_layers(*probes.light.layers, out); });
    if (probes.light.occlusion)
        file.add(probe_occlusion_chunk, false, [&](ByteWriter& out) { write_occlusion(probes, out); });
    if (probes.light.occlusion && probes.light.sun_masks)
        file.add(probe_suns_chunk, false, [&](ByteWriter& out) { write_sun_masks(probes, out); });
}

template <class Probes>
std::optional<LoadError> read_light_chunk(const Chunk& chunk, const LightGroups* groups, Probes& probes) {
    ByteReader in(chunk.payload);
    if (chunk.type == probe_occlusion_chunk && !read_occlusion(in, probes))
        return corrupt_file("the light occlusion of its probes is malformed");
    if (chunk.type == probe_layers_chunk && groups != nullptr && !read_probe_layers(in, *groups, probes.light))
        return corrupt_file("the light groups of its probes are malformed");
    if (chunk.type == probe_suns_chunk && groups != nullptr && !read_sun_masks(in, *groups, probes))
        return corrupt_file("the shadows of the suns on its probes are malformed");
    return std::nullopt;
}

void add_lightmap_chunks(const BakedLightmaps& lightmaps, const LightGroups* groups, ChunkWriter& file) {
    file.add(lightmap_chunk, false, [&](ByteWriter& out) { write_lightmap_layout(lightmaps, out); });
    for (std::size_t i = 0; i < lightmaps.pages.size(); ++i) {
        const LightmapPage& page = lightmaps.pages[i];
        file.add(page_chunk, false, [&](ByteWriter& out) { write_lightmap_page(page, out); });
        if (!page.occlusion.empty())
            file.add(page_occlusion_chunk, false, [&](ByteWriter& out) { write_occlusion(page, out); });
        if (groups == nullptr) continue;
        file.add(page_layers_chunk, false, [&](ByteWriter& out) {
            for (const Layers& layers : groups->pages[i]) write_layers(layers, out);
        });
        if (groups->sun_masks(i, 0) != nullptr)
            file.add(page_suns_chunk, false, [&](ByteWriter& out) { write_sun_masks(groups->page_sun_masks[i], out); });
    }
}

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
    if (level.groups) file.add(groups_chunk, false, [&](ByteWriter& out) { write_group_table(*level.groups, out); });
    for (const auto& volume : level.volumes) {
        file.add(volume_chunk, true, [&](ByteWriter& out) { write_volume(*volume, out); });
        if (volume->layout.leak)
            file.add(leak_chunk, false, [&](ByteWriter& out) { write_leak_data(*volume->layout.leak, out); });
        if (volume->border) file.add(border_chunk, false, [&](ByteWriter& out) { write_border(*volume->border, out); });
        add_light_chunks(*volume, file);
        if (!volume->bricks) continue;
        file.add(bricks_chunk, false, [&](ByteWriter& out) { write_brick_directory(*volume->bricks, out); });
        for (const auto& region : volume->bricks->regions) {
            file.add(region_chunk, false, [&](ByteWriter& out) { write_region(pack_region(*region), out); });
            add_light_chunks(*region, file);
        }
    }
    for (std::size_t i = 0; i < level.reflection_probes.size(); ++i) {
        const ReflectionProbe& probe = *level.reflection_probes[i];
        file.add(reflection_chunk, false, [&](ByteWriter& out) { write_reflection_chunk(probe, out); });
        if (probe.turned_box) file.add(turned_box_chunk, false, [&](ByteWriter& out) { out.write(*probe.turned_box); });
        if (!level.groups) continue;
        for (const CubemapLayer& layer : level.groups->cubemaps[i])
            file.add(cubemap_layer_chunk, false, [&](ByteWriter& out) { write_cubemap_layer(layer, out); });
    }
    if (level.lightmaps) add_lightmap_chunks(*level.lightmaps, level.groups.get(), file);
    if (level.is_preview) file.add(preview_chunk, false, [](ByteWriter& /*out*/) {});
    return file.finish();
}

bool adds_to_probes(ChunkType type) {
    return type == probe_layers_chunk || type == probe_occlusion_chunk || type == probe_suns_chunk;
}

std::optional<LoadError> add_to_region(const Chunk& chunk, const LightGroups* groups, BrickRegion& region) {
    return read_light_chunk(chunk, groups, region);
}

bool LevelReader::wants(ChunkType type) const {
    const auto is_among = [&](std::initializer_list<ChunkType> types) {
        return std::find(types.begin(), types.end(), type) != types.end();
    };
    if (!parts_.groups && is_among({groups_chunk, probe_layers_chunk, cubemap_layer_chunk, page_layers_chunk,
                                    probe_suns_chunk, page_suns_chunk}))
        return false;
    if (is_among({lightmap_chunk, page_chunk, page_layers_chunk, page_occlusion_chunk, page_suns_chunk}))
        return parts_.lightmaps;
    if (is_among({cubemap_layer_chunk, turned_box_chunk})) return parts_.probes && parts_.reflections;
    return parts_.probes || !(adds_to_probes(type) || is_among({volume_chunk, leak_chunk, border_chunk, bricks_chunk,
                                                                region_chunk, reflection_chunk}));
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
        if (!volume || (!volumes_.empty() && volume->light.has_band2 != volumes_[0].light.has_band2))
            return corrupt_file("volume " + std::to_string(volumes_.size()) + " is malformed");
        volumes_.push_back(std::move(*volume));
        directories_.emplace_back();
        regions_.emplace_back();
    } else if (chunk.type == leak_chunk || chunk.type == border_chunk || chunk.type == bricks_chunk ||
               chunk.type == region_chunk) {
        return add_to_volume(chunk);
    } else if (chunk.type == reflection_chunk) {
        if (!parts_.reflections) return std::nullopt;
        auto probe = read_reflection_probe(in);
        if (!probe || probe->turned_box) return corrupt_file("a reflection probe is malformed");
        level_.reflection_probes.push_back(std::move(probe));
    } else if (chunk.type == turned_box_chunk) {
        auto probe = level_.reflection_probes.empty() ? nullptr : with_turned_box(*level_.reflection_probes.back(), in);
        if (!probe) return corrupt_file("the turned box of a reflection probe is malformed");
        level_.reflection_probes.back() = std::move(probe);
    } else if (chunk.type == lightmap_chunk || chunk.type == page_chunk || chunk.type == page_occlusion_chunk) {
        return add_to_lightmaps(chunk);
    } else if (chunk.type == groups_chunk || chunk.type == cubemap_layer_chunk || chunk.type == page_layers_chunk ||
               chunk.type == page_suns_chunk) {
        return add_to_groups(chunk);
    } else if (adds_to_probes(chunk.type)) {
        return add_to_probes(chunk);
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
        if (!directory || directory->has_band2 != volume.light.has_band2)
            return corrupt_file("its directory of bricks is malformed");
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
    if (chunk.type == page_occlusion_chunk) {
        if (lightmaps_ && !lightmaps_->pages.empty() && read_occlusion(in, lightmaps_->pages.back()))
            return std::nullopt;
        return corrupt_file("the light occlusion of its lightmaps is malformed");
    }
    auto page = read_lightmap_page(in);
    if (!page || !lightmaps_) return corrupt_file("a page of its lightmaps is malformed");
    lightmaps_->pages.push_back(std::move(*page));
    return std::nullopt;
}

std::optional<LoadError> LevelReader::add_to_groups(const Chunk& chunk) {
    ByteReader in(chunk.payload);
    bool is_sound = false;
    if (chunk.type == groups_chunk) {
        is_sound = !groups_ && read_group_table(in, groups_.emplace());
    } else if (groups_ && chunk.type == cubemap_layer_chunk && !level_.reflection_probes.empty()) {
        groups_->cubemaps.resize(level_.reflection_probes.size());
        is_sound = read_cubemap_layer(in, *groups_, *level_.reflection_probes.back(), groups_->cubemaps.back());
    } else if (groups_ && chunk.type == page_layers_chunk && lightmaps_ && !lightmaps_->pages.empty()) {
        groups_->pages.resize(lightmaps_->pages.size());
        is_sound = read_page_layers(in, *groups_, lightmaps_->pages.back(), groups_->pages.back());
    } else if (groups_ && chunk.type == page_suns_chunk && lightmaps_ && !lightmaps_->pages.empty()) {
        groups_->page_sun_masks.resize(lightmaps_->pages.size());
        is_sound = read_sun_masks(in, *groups_, lightmaps_->pages.back(), groups_->page_sun_masks.back());
    }
    return is_sound ? std::nullopt : std::optional(corrupt_file("its light groups are malformed"));
}

std::optional<LoadError> LevelReader::add_to_probes(const Chunk& chunk) {
    if (volumes_.empty() || (!regions_.back().empty() && !regions_.back().back()))
        return corrupt_file("a part of some probes comes before them");
    const LightGroups* groups = groups_ ? &*groups_ : nullptr;
    return regions_.back().empty() ? read_light_chunk(chunk, groups, volumes_.back())
                                   : read_light_chunk(chunk, groups, *regions_.back().back());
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
        if (directories_[i].table) {
            volumes_[i].bricks = std::make_shared<Bricks>(
                directories_[i].table,
                std::vector<std::shared_ptr<const BrickRegion>>(regions_[i].begin(), regions_[i].end()));
        }
        level_.volumes.push_back(std::make_shared<Volume>(std::move(volumes_[i])));
    }
    if (lightmaps_) {
        if (lightmaps_->pages.size() != page_count_)
            return corrupt_file("its lightmaps have other pages than they list");
        level_.lightmaps = std::make_shared<BakedLightmaps>(std::move(*lightmaps_));
    }
    if (groups_) {
        groups_->cubemaps.resize(level_.reflection_probes.size());
        groups_->pages.resize(level_.lightmaps ? level_.lightmaps->pages.size() : 0);
        for (std::size_t i = 0; i < groups_->pages.size(); ++i)
            groups_->pages[i].resize(level_.lightmaps->pages[i].levels.size());
        level_.groups = std::make_shared<LightGroups>(std::move(*groups_));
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
