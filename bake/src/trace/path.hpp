#pragma once

#include "trace/vertex.hpp"

namespace libprobe::bake {

/// Where a ray met a surface, and the cells that may lie there.
struct Arrival {
    Ray ray;
    std::optional<Hit> hit;
    CellMap::Range cells;
};

/// Rays that are cast together. Following a ray waits for memory four times, and so each wait is shared.
inline constexpr std::size_t rays_per_batch = 16;

/// Fills in the hits and the cells of up to `rays_per_batch` arrivals, whose rays are set.
void cast_batch(PathContext& context, std::span<Arrival> batch);

/// What a path brings, tagged by source.
struct PathLight {
    BySource<Color> radiance;  ///< cd/m^2.
    /// The noise and both measures of bias that it has read from the cache, if that has its `errors`.
    BySource<Vector3> cache_error;
    /// If the cache has no light yet, the cells that it would have read. Paths add to it.
    std::vector<CellRead> reads;
};

/// Follows a ray from its first hit until it reaches a cell of the cache, or else to its end. `importance` is how much
/// it matters beside the site's average ray.
void follow_path(PathContext& context, const Arrival& first, const Departure& from, float importance, Sampler sampler,
                 PathLight& light);

/// One sample of the irradiance that light samples bring to a surface. Cosine-distributed rays bring the rest.
[[nodiscard]] Color direct_lux(PathContext& context, std::uint32_t source, const Vector3& position,
                               const Vector3& normal, const Sampler& sampler);

/// As Tracer::trace_camera_ray(), for a level with one source. The `samples` differ only in their indirect light, for
/// which each takes the numbers of the next path of `sampler`.
void trace_camera_path(const LitLevel& level, const Ray& ray, const Sampler& sampler, Bounces bounces,
                       std::span<CameraSample> samples);

}  // namespace libprobe::bake
