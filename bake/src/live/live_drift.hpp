#pragma once

#include "edit/change_survey.hpp"
#include "live/live_volume.hpp"

namespace libprobe::bake {

/// How far the true light has moved from that of each probe of a live volume.
class LiveDrift {
public:
    explicit LiveDrift(const LiveVolume& volume);

    /// Light that is traced between a change and its survey belongs to neither side of it, and so counts as wrong.
    void note_traced(std::uint32_t probe, bool is_surveyed) { drifts_[probe] = is_surveyed ? 0 : 1; }

    /// Gives light chores to the probes that are further off than `tolerance` allows.
    [[nodiscard]] Stages survey(LiveVolume& volume, const SurfaceChange& level, const LightChange& change,
                                float tolerance, std::uint32_t stamp);

private:
    struct Clustered;

    void add_run(LiveVolume& volume, std::span<const std::uint32_t> run, const Geometry& geometry,
                 Clustered& clustered) const;

    std::vector<std::uint32_t> order_;  ///< Of the probes, such that each run of them lies together.
    std::vector<float> drifts_;
};

}  // namespace libprobe::bake
