#pragma once

// Each prints one JSON value, which bench/run turns into a table.

#include <ctime>
#include <string>

#include "libprobe/bake/scene.hpp"
#include "libprobe/bake/settings.hpp"

namespace libprobe::bench {

inline double process_seconds() {
    return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

/// Rays and paths a second, and the CPU time to `settings.error`, for a probe at the corner of each volume.
void measure_tracer(const bake::Scene& scene, const bake::Settings& settings);

/// How long updates of 2 ms take while the lights change and the level is refreshed from `baked_file`.
void measure_live_updates(const bake::Scene& scene, const bake::Settings& settings, const std::string& baked_file);

/// The updates of 2 ms that it takes to follow one lamp, after mark_changed() and after mark_stale().
void measure_live_marking(const bake::Scene& scene, const bake::Settings& settings, const std::string& baked_file);

/// Bakes a hall that has `count` of `what`: lamps, emitters, probes, triangles or instances.
void measure_scaling(const std::string& what, std::uint32_t count);

/// What 2 to 64 threads could make of the tasks of a bake, and where 16 would lose time.
void simulate_threads(const bake::Scene& scene, const bake::Settings& settings);

/// Makes an atlas of every triangle's front, at the size where they need 500,000 texels. Saves them for xatlas too.
void measure_atlas(bake::Scene scene, const std::string& meshes_file);
[[nodiscard]] bake::Scene bumpy_ball(std::uint32_t triangles);

/// For a file with light groups: queries of a mixed set against the baked one, and the time of each group's switch.
void measure_mixing(const std::string& file);
/// For a file with 2^n + 1 suns: the error half way between every second, every fourth and so on.
void measure_hours(const std::string& file);

/// Bakes a city of 2 x 2 km.
void bake_city(const std::string& file);
/// Travels through that file with a ProbeStream and a GpuMirror.
void stream_city(const std::string& file);

}  // namespace libprobe::bench
