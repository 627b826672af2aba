#pragma once

// Finds by how much the light of each cluster has changed, for a rebake and for a live baker. docs/rebaking.md
// explains the method.

#include "edit/light_change.hpp"
#include "edit/site_clusters.hpp"
#include "gather/gather.hpp"
#include "schedule/stages.hpp"

namespace libprobe::bake {

struct SurveyRule {
    const Basis* basis = &irradiance_basis;
    LightChoice lights = &Lights::for_probes;
    float tolerance = 0;  ///< The drift at which light is gathered again. Paths are spent on telling which side it is.
    float given_up = 0;   ///< A cluster with more drift than this is about to be gathered anyway.
    /// The rays that it would take to gather a cluster again, of which comparing may take a part.
    std::function<float(std::size_t cluster)> rays_at_stake;
    std::uint64_t seed = 0;
};

/// Adds to the drift of each cluster that has been gathered. `lights` has an entry for each.
[[nodiscard]] Stages survey_change(const SiteClusters& clusters, std::span<ClusterLight> lights,
                                   const SurfaceChange& level, const LightChange& change, SurveyRule rule);

/// The most drift, at a slack of 1, at which what stays is within `tolerance` everywhere, and within its share in RMS.
[[nodiscard]] float allowed_drift(const SiteClusters& clusters, std::span<const ClusterLight> lights, float tolerance);

}  // namespace libprobe::bake
