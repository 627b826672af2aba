#pragma once

// The payloads of the chunks that hold a volume's bricks: a directory, and then each region by itself.

#include <optional>

#include "core/bytes.hpp"
#include "core/packed_region.hpp"

namespace libprobe {

struct BrickDirectory {
    std::shared_ptr<const RegionTable> table;
    std::shared_ptr<const Codebooks> codebooks;  ///< Of all regions. Null for floats.
    std::vector<std::uint32_t> resident_bytes;   ///< Of each region, so that a stream can plan before it reads.
    bool has_band2 = false;
};

/// The most that a file spends besides the payloads of the regions: once, and for each of them.
inline constexpr std::size_t directory_overhead = 128 + sizeof(Codebooks), region_overhead = 64;

/// Every region is loaded.
void write_brick_directory(const Bricks& bricks, ByteWriter& out);
void write_region(const PackedRegion& region, ByteWriter& out);

/// Empty if malformed.
[[nodiscard]] std::optional<BrickDirectory> read_brick_directory(ByteReader& in);
/// Region number `index` of the directory. Null if malformed.
[[nodiscard]] std::shared_ptr<BrickRegion> read_region(ByteReader& in, const BrickDirectory& directory,
                                                       std::size_t index, bool with_leak_data);

}  // namespace libprobe
