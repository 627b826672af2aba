#pragma once

#include "solve/cell_equations.hpp"

namespace libprobe::bake {

/// Fills the cells of a map with light, in rounds of rays that all sources share.
class CellSolver {
public:
    /// Keeps a reference to `map`, which has its cells.
    CellSolver(const LitLevel& level, const CellMap& map, std::uint64_t seed);

    /// The first round, of one ray for every surface sample.
    [[nodiscard]] Stages start();
    /// Another, of `passes` rays for each. The samples are dense where light matters, and that is all the adaptation
    /// there is: if cells that had found light got more rays, those that had missed it would stay dark.
    [[nodiscard]] Stages refine(std::uint32_t passes);
    /// Gives the cache its `errors`. With `with_bias` it solves again on larger cells, which does not fit a frame.
    [[nodiscard]] Stages measure_errors(bool with_bias);

    [[nodiscard]] IrradianceCache cache() const {
        return {&map_, lights_[both].data(), errors_.empty() ? nullptr : errors_.data(), level_.sources};
    }
    [[nodiscard]] std::uint32_t passes() const { return passes_; }
    [[nodiscard]] std::uint64_t rays() const { return rays_; }

private:
    static constexpr int both = 2;  ///< After halves 0 and 1 comes their mean.

    [[nodiscard]] Stages send_photons(std::uint32_t source);
    [[nodiscard]] Stages run_round(Passes passes, float weight);
    void publish(CellMap::Range cells, std::uint32_t source);

    LitLevel level_;
    const CellMap& map_;
    std::uint64_t seed_;
    std::vector<CellEquations> equations_;            ///< For each source.
    std::vector<std::vector<GuideSample>> training_;  ///< For each region.
    // By cell and by source.
    std::vector<float> photon_lux_;
    std::array<std::vector<CellLight>, 3> lights_;
    std::vector<CellError> errors_;

    std::uint32_t passes_ = 0;
    ByPart<float> weights_{};  ///< The sums over the rounds.
    std::uint64_t rays_ = 0;
};

}  // namespace libprobe::bake
