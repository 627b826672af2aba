#pragma once

// The evidence from which a probe's reach is fitted: points of its eight cells that it should or should not light, and
// the surfaces among them.

#include <vector>

#include "guard/scope.hpp"

namespace libprobe::bake {

/// Positions here are in metres from the probe's lattice point.
struct ReachSurface {
    Vector3 position, normal;
};

struct ReachSample {
    static constexpr int max_weight = 48;

    Vector3 position;
    /// Positive: the cost of not lighting it. Negative: of lighting it. 0: no query comes here, or either will do.
    int weight = 0;
    bool buried = false;
    float sealed_share = 0;  ///< The probe's trilinear weight here, if this is open space behind a closed wall.
};

struct Neighbourhood {
    /// The 7 x 7 x 7 points of a lattice over the eight cells, and nearly as many again beside the surfaces between
    /// them.
    static constexpr std::size_t max_samples = 640;

    Vector3 origin;  ///< The lattice point.
    Bounds bounds;   ///< The eight cells, less those outside the grid.
    std::vector<ReachSample> samples;
    std::vector<ReachSurface> surfaces;  ///< Empty in open space, and then so are the samples.
};

/// For light that is traced at `site` and weighted as lattice point `probe`.
[[nodiscard]] Neighbourhood examine_neighbourhood(const GuardScope& scope, std::uint32_t probe, const Vector3& site);

}  // namespace libprobe::bake
