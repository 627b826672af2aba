#pragma once

// The chunks in which a baked file says what it was baked from. The runtime skips them.

#include <mutex>

#include "libprobe/bake/baked_file.hpp"
#include "record/light_record.hpp"
#include "schedule/fingerprint.hpp"
#include "schedule/scheduler.hpp"

namespace libprobe::bake {

/// Any part may be missing from a file of version 0.2.
struct BakeRecord {
    std::vector<std::uint32_t> node_signatures;  ///< Empty for a Scene that was filled by hand.
    std::optional<LightRecord> light;
    std::optional<Fingerprint> fingerprint;
    /// Those that only baking finds, so that a bake which is skipped can give them again.
    std::vector<Warning> warnings;
};

/// `baked` is from write_probe_file(), and `record` has all its parts.
[[nodiscard]] Bytes with_record(std::span<const std::byte> baked, const BakeRecord& record);
/// Checks every byte of `file`. Throws Error.
[[nodiscard]] BakeRecord read_record(std::span<const std::byte> file);

struct BakedFile::Content {
    Bytes bytes;
    std::filesystem::path name;
    BakeRecord record;
    std::mutex decoding;
    Snapshot light;  ///< Null until it is asked for.
};

/// For messages.
[[nodiscard]] std::string label_of(const BakedFile& baked);

/// Throws Error if there is a `file`, and it is no bake.
void check_is_ours(const std::filesystem::path& file);

}  // namespace libprobe::bake
