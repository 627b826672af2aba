#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

#include "libprobe/result.hpp"
#include "libprobe/sh.hpp"
#include "libprobe/snapshot.hpp"

namespace libprobe::runtime {

struct LoadOptions {
    bool reflections = true;  ///< false leaves the cubemaps, which are most of a file, out of memory.
    bool leak_guard = true;   ///< false leaves the leak data out, and queries are plain trilinear.
};

/// The baked light of a level. Immutable and cheap to copy; any thread may query it, and no query allocates.
class ProbeSet {
public:
    /// Copies what it keeps of `bytes`. A truncated, corrupt or newer file gives the reason.
    static Result<ProbeSet> load(std::span<const std::byte> bytes, const LoadOptions& options = {});
    static Result<ProbeSet> load(const std::filesystem::path& file, const LoadOptions& options = {});

    /// Shares a live baker's snapshot, which is not null. Copies and allocates nothing.
    explicit ProbeSet(Snapshot snapshot) noexcept;

    /// The light at `position`. Outside every volume the position clamps to the nearest.
    [[nodiscard]] RadianceSh sample(const Vec3& position) const noexcept;

    [[nodiscard]] const Snapshot& snapshot() const noexcept { return level_; }

private:
    Snapshot level_;
};

}  // namespace libprobe::runtime
