#pragma once

// The chunk in which probe-bake notes what a file was baked from, for --if-changed.

#include <filesystem>
#include <optional>

#include "libprobe/bake/warning.hpp"
#include "schedule/fingerprint.hpp"
#include "schedule/scheduler.hpp"

namespace libprobe::programs {

struct BakeStamp {
    bake::Fingerprint fingerprint = 0;
    /// Those that only baking finds, so that a bake which is skipped can give them again.
    std::vector<bake::Warning> warnings;
};

[[nodiscard]] bake::Bytes with_stamp(std::span<const std::byte> baked, const BakeStamp& stamp);

/// Unset if the file is missing, has none, or is damaged anywhere.
[[nodiscard]] std::optional<BakeStamp> read_stamp(const std::filesystem::path& file);

}  // namespace libprobe::programs
