#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>

#include "libprobe/runtime/probe_set.hpp"

namespace libprobe::runtime {

/// Fills all of `bytes` from `offset` of a baked file, and returns whether it could.
using ReadBytes = std::function<bool(std::uint64_t offset, std::span<std::byte> bytes)>;

/// What to keep loaded.
struct StreamRequest {
    Vec3 position;
    float radius = (std::numeric_limits<float>::max)();  ///< Metres, to the nearest point of a region.
    std::size_t max_bytes = SIZE_MAX;  ///< For the bricks. Where it binds, the nearest regions are kept.
    std::size_t max_loads = SIZE_MAX;  ///< Regions to read in one call, so that a frame can afford it.
};

struct StreamStatus {
    std::size_t loaded = 0, dropped = 0;  ///< Regions, by this call.
    std::size_t pending = 0;              ///< Wanted, but past `max_loads`.
    std::size_t resident_regions = 0, resident_bytes = 0;
};

/// A baked file whose bricks load and unload by region. All else of it stays in memory, and the volumes' grids answer
/// wherever no region is loaded.
///
/// One thread at a time calls update(), which does the reading. Any thread may call probes() at any time.
class ProbeStream {
public:
    /// No region is loaded yet. The checksum of each is checked when it loads.
    static Result<ProbeStream> open(const std::filesystem::path& file, const LoadOptions& options = {});
    /// Keeps `read`, for a file of `size` bytes.
    static Result<ProbeStream> open(ReadBytes read, std::uint64_t size, const LoadOptions& options = {});

    ProbeStream(ProbeStream&& other) noexcept;
    ProbeStream& operator=(ProbeStream&& other) noexcept;
    ~ProbeStream();

    /// Drops what is no longer wanted, and then loads the nearest first. A loaded region stays until it is a quarter
    /// of its size beyond the radius. If one cannot be read, the others still load, and the next call tries it again.
    Result<StreamStatus> update(const StreamRequest& request);

    /// The light as of the last update(). It never changes, and keeps its own regions alive, so take a new one for
    /// each frame.
    [[nodiscard]] ProbeSet probes() const;

private:
    class State;
    explicit ProbeStream(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace libprobe::runtime
