#pragma once

#include "solve/cell_sampler.hpp"

namespace libprobe::bake {

/// Finds the irradiance E of every cell, as the solution of
///
///     E = direct + constant + A E.
///
/// The first round of rays gives the links A. Later rounds store none, so memory does not grow with them. They read
/// the solution so far, E0, and find the light r, which gives constant = r - A E0. So the rays decide how much light a
/// cell gets, and the few links only how it follows a change in the others: a defect correction, which needs no round
/// for each bounce. It is unbiased because it is linear. Clamping the constant at 0 would count bright rays twice.
class CellSolver {
public:
    /// Keeps references to both. The map has its cells.
    CellSolver(const Tracer& tracer, const CellMap& map, std::uint64_t seed);

    /// The first round, of one ray from every spot.
    [[nodiscard]] Stages start();
    /// Another, of `passes` rays from every spot. The spots are dense where light matters, and that is all the
    /// adaptation there is: if cells that had found light got more rays, those that had missed it would stay dark.
    [[nodiscard]] Stages refine(std::uint32_t passes);
    /// Fills in SolvedLight::bias, from the same rays.
    [[nodiscard]] Stages measure_bias();

    [[nodiscard]] SurfaceLight surfaces() const { return {tracer_, map_, light_}; }
    [[nodiscard]] std::uint32_t passes() const { return passes_; }
    [[nodiscard]] std::uint64_t rays() const { return rays_; }

private:
    /// Means over the rounds.
    struct Equation {
        Rgb direct, constant;
        std::uint32_t first_link = 0, last_link = 0;  ///< Within its region's.
    };

    struct Region {
        std::vector<Link> links;
        std::vector<Find> finds;
    };

    [[nodiscard]] Stages send_photons();
    void weaken_links_to_bright_cells(std::size_t region);
    void note_possible_direct(CellMap::Range cells);
    [[nodiscard]] Stages run_round(Passes passes, float weight);
    void absorb(std::size_t index, RegionSample sample, float ray_share, float light_share);
    [[nodiscard]] Color linked_light(const Region& region, const Equation& equation, const HalfLight& light,
                                     int half) const;
    /// With `is_coarse`, cells that have one leader share their indirect
    /// light. Bright direct light is sampled anew by those whom it could swamp, so its blur does not spread.
    [[nodiscard]] Stages sweep(HalfLight& light, bool is_coarse);
    [[nodiscard]] Stages take_off_direct(const HalfLight& whole, HalfLight& indirect) const;
    void share_among_families(CellMap::Range cells, HalfLight& light) const;

    const Tracer& tracer_;
    const CellMap& map_;
    std::uint64_t seed_;
    std::vector<Region> regions_;
    std::vector<std::array<Equation, 2>> equations_;
    std::vector<float> photon_lux_;  ///< For each cell.
    HalfLights halves_;
    std::vector<CellLight> light_;
    std::uint32_t passes_ = 0;
    float ray_weight_ = 0, light_weight_ = 0;  ///< The sums of the rounds' weights.
    std::uint64_t rays_ = 0;
};

}  // namespace libprobe::bake
