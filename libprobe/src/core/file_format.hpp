#pragma once

// A header, then typed and checksummed chunks. docs/file-format.md is the specification.

#include <cstddef>
#include <filesystem>
#include <span>
#include <vector>

#include "core/baked_level.hpp"
#include "core/brick_chunks.hpp"
#include "core/chunk_file.hpp"
#include "core/light_groups.hpp"
#include "core/lightmap_chunks.hpp"
#include "libprobe/result.hpp"

namespace libprobe {

/// The parts of a file to keep.
struct FileParts {
    bool reflections = true, leak_data = true;  ///< Their checksums are checked all the same.
    bool lightmaps = false, probes = true;      ///< Otherwise they are not even read from a disk.
    bool groups = true;                         ///< The same.
};

inline constexpr ChunkType region_chunk{'R', 'E', 'G', 'N'};

/// Whether a chunk adds to the probes of the grid or the region before it.
[[nodiscard]] bool adds_to_probes(ChunkType type);
/// Adds such a chunk to its region. `groups` is null if they are not wanted.
[[nodiscard]] std::optional<LoadError> add_to_region(const Chunk& chunk, const LightGroups* groups,
                                                     BrickRegion& region);

/// Makes a level of a file's chunks, which it takes in their order.
class LevelReader {
public:
    /// One of the regions that `directories` promise.
    struct RegionId {
        std::size_t volume, region;
    };

    explicit LevelReader(const FileParts& parts) : parts_(parts) {}

    [[nodiscard]] std::optional<LoadError> add(const Chunk& chunk);
    /// The same for a chunk that is yet to be read, if it is wanted.
    [[nodiscard]] std::optional<LoadError> add(const ChunkFile& file, const ChunkPlace& place);
    /// In place of add(), for a region chunk that is to stay unloaded.
    Result<RegionId> skip_region();
    Result<BakedLevel> finish();

    /// For each volume. Its table is null if it has no bricks.
    [[nodiscard]] const std::vector<BrickDirectory>& directories() const { return directories_; }

private:
    [[nodiscard]] std::optional<LoadError> add_to_volume(const Chunk& chunk);
    [[nodiscard]] std::optional<LoadError> add_to_lightmaps(const Chunk& chunk);
    [[nodiscard]] std::optional<LoadError> add_to_groups(const Chunk& chunk);
    [[nodiscard]] std::optional<LoadError> add_to_probes(const Chunk& chunk);
    [[nodiscard]] bool wants(ChunkType type) const;

    FileParts parts_;
    BakedLevel level_;
    std::vector<Volume> volumes_;
    std::vector<BrickDirectory> directories_;
    std::vector<std::vector<std::shared_ptr<BrickRegion>>> regions_;  ///< Of each volume.
    std::optional<BakedLightmaps> lightmaps_;
    std::uint32_t page_count_ = 0;  ///< That they promise.
    std::optional<LightGroups> groups_;
};

/// Puts the name of `file` before the message.
[[nodiscard]] LoadError in_file(const std::filesystem::path& file, const LoadError& error);

/// Every region of `level` is loaded.
[[nodiscard]] std::vector<std::byte> write_probe_file(const BakedLevel& level);

Result<BakedLevel> read_probe_file(std::span<const std::byte> bytes, const FileParts& parts = {});

/// The message of a failure starts with the file's name.
Result<BakedLevel> read_probe_file(const std::filesystem::path& file, const FileParts& parts = {});

}  // namespace libprobe
