#pragma once

#include "solve/cell_sampler.hpp"

namespace libprobe::bake {

/// Finds the irradiance E of every cell from one source, as the solution of
///
///     E = direct + constant + A E.
///
/// The first round of rays gives the links A. Later rounds store none, so memory does not grow with them. They read
/// the solution so far, E0, and find the light r, which gives constant = r - A E0. So the rays decide how much light a
/// cell gets, and the few links only how it follows a change in the others: a defect correction, which needs no round
/// for each bounce. It is unbiased because it is linear. Clamping the constant at 0 would count bright rays twice.
class CellEquations {
public:
    /// Keeps a reference to `map`, which has its cells.
    explicit CellEquations(const CellMap& map) : map_(map), links_(map.region_count()) {}

    /// Before all else.
    [[nodiscard]] Stages allocate();

    /// The share of a round in the mean of the rays so far, and in that of the light samples.
    using Shares = ByPart<float>;
    /// Changes only the equations of `region`, and reads the last solution. It takes entry `source` of each run of
    /// `sources` in `sample.halves`.
    void absorb(std::size_t region, const RegionSample& sample, std::uint32_t source, std::uint32_t sources,
                const Shares& shares, float max_albedo);
    [[nodiscard]] Stages solve();
    /// After the first solve.
    void weaken_links_to_bright_cells(std::size_t region);

    /// Of half 0 or 1.
    [[nodiscard]] Rgb whole(std::uint32_t cell, int half) const { return light_[cell][half]; }
    [[nodiscard]] Rgb direct(std::uint32_t cell, int half) const { return equations_[cell][half].direct; }

    /// Sets the bias in entry `source` of each run of `sources` in `errors`. It needs no more rays.
    [[nodiscard]] Stages measure_bias(std::span<CellError> errors, std::uint32_t source, std::size_t sources) const;

private:
    /// The irradiance of each half of each cell.
    using HalfLight = std::vector<std::array<Rgb, 2>>;

    /// Means over the rounds.
    struct Equation {
        Rgb direct, constant;
        std::uint32_t first_link = 0, last_link = 0;  ///< Within its region's.
    };

    [[nodiscard]] Rgb linked_light(std::size_t region, const Equation& equation, const HalfLight& light,
                                   int half) const;
    /// With `is_coarse`, cells that have one leader share their indirect light. Bright direct light is sampled anew by
    /// those whom it could swamp, so its blur does not spread.
    [[nodiscard]] Stages sweep(HalfLight& light, bool is_coarse) const;
    /// Returns the change in the region's light, over that light.
    double sweep_region(std::size_t region, HalfLight& light, bool is_coarse, HalfLight& before) const;
    void share_among_families(CellMap::Range cells, HalfLight& light) const;

    const CellMap& map_;
    std::vector<std::vector<Link>> links_;  ///< For each region.
    std::vector<std::array<Equation, 2>> equations_;
    HalfLight light_;
};

/// Serial work pauses after so many, which keeps a live baker's steps short.
inline constexpr std::size_t regions_per_pause = 32, cells_per_pause = 1024;

}  // namespace libprobe::bake
