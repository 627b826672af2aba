#pragma once

#include "guiding/sphere_guide.hpp"
#include "solve/cell_reader.hpp"

namespace libprobe::bake {

/// The irradiance of a cell gains `weight` times that of `cell`.
struct Link {
    std::uint32_t cell = 0;
    std::uint32_t weight = 0;  ///< RGB9E5, times link_scale.
};
inline constexpr float link_scale = 256;

inline constexpr std::size_t finds_per_region = 64;

/// One round's estimate of the irradiance of half a cell, in lux.
struct HalfSample {
    Rgb direct;  ///< From light samples.
    Rgb exact;   ///< What its rays brought without reading a cell.
    Rgb cached;  ///< What they read from cells. In the first round, links stand for it.
    std::uint32_t links = 0;
};

/// Samples from each spot of a cell.
struct Passes {
    std::uint32_t rays = 0, lights = 0;
};

struct RegionPlan {
    Passes passes;
    std::uint64_t seed = 0;
    std::span<const Find> finds;
};

struct RegionSample {
    std::vector<HalfSample> halves;  ///< Two for each cell.
    std::vector<Link> links;         ///< Of one half after another.
    std::vector<Find> finds;
    std::uint64_t rays = 0;

    [[nodiscard]] Bytes to_bytes() const;
    [[nodiscard]] static RegionSample from_bytes(std::span<const std::byte> bytes);
};

/// The irradiance of each half of each cell.
using HalfLight = std::vector<std::array<Rgb, 2>>;
using HalfLights = std::array<HalfLight, 2>;  ///< By LightPart.

/// Casts rays from the spots of some cells. Each half reads its own half of `light`; if that is empty, it makes links.
[[nodiscard]] RegionSample sample_cells(const SurfaceLight& surfaces, const HalfLights& light, CellMap::Range cells,
                                        const RegionPlan& plan);

}  // namespace libprobe::bake
