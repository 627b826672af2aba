#pragma once

#include "libprobe/bake/job.hpp"

namespace libprobe::bake {

/// Replaces the cache of `output` in one step. A failure is a warning, since the bake itself is safe.
[[nodiscard]] std::vector<Warning> write_cache(const std::filesystem::path& output, bool is_preview,
                                               std::span<const std::byte> cache);

}  // namespace libprobe::bake
