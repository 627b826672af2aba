#pragma once

#include "gather/estimate.hpp"

namespace libprobe::bake {

/// Of the drift that kept light may have anywhere, what it may have as the RMS over a receiver. Errors add by their
/// squares, so its light is then an eighth further off.
inline constexpr float rms_drift_share = 0.5f;

/// What is known of the kept light of one source in one cluster.
struct ClusterLight {
    float lux = 0, scale = 0;  ///< Of its dimmer sites: their own light, and what their errors are relative to.
    /// The `error` that it was gathered for. Infinite if it has not been.
    float target = infinity;
    /// The sum of the relative changes that edits have made to its true light since then.
    float drift = 0;
    /// How many times the usual drift it may have. Light that stopped short of its target would do so again.
    float slack = 1;
};

/// Collects the light of one source at the members of a cluster.
class ClusterBrightness {
public:
    /// `lux` has that of each source.
    void add(std::span<const Color> lux, std::uint32_t source, const ErrorScale& scale) {
        lux_.push_back(mean(lux[source]));
        scales_.push_back(static_cast<float>(std::sqrt(scale.squared(lux, source) / 3)));
    }

    [[nodiscard]] bool empty() const { return lux_.empty(); }
    /// Bounced light changes alike at all members, and so shows most at the dimmer ones. The dimmest few lie in cracks.
    [[nodiscard]] ClusterLight gathered_for(float error) const {
        constexpr float dim_share = 0.25f;
        return {percentile(lux_, dim_share), percentile(scales_, dim_share), error};
    }

private:
    std::vector<float> lux_, scales_;
};

}  // namespace libprobe::bake
