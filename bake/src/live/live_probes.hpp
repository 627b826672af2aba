#pragma once

#include "live/live_drift.hpp"
#include "plan/plan.hpp"

namespace libprobe::bake {

/// Does the chores of one volume.
class LiveProbes final : public LiveReceiver {
public:
    /// Volume `index` of the level. `baked` is where `volume` starts from, or null. Keeps a reference to `settings`.
    LiveProbes(const Settings& settings, const Quality& quality, std::size_t index, LiveVolume volume,
               std::shared_ptr<const Volume> baked);

    void mark_light(const Bounds& region, std::uint32_t stamp, bool buried_may_differ) override;
    void mark_geometry(const Bounds& region, std::uint32_t stamp) override { volume_.mark_geometry(region, stamp); }
    [[nodiscard]] std::size_t stale_count() const override { return volume_.stale_count(); }
    Stages survey(const SurfaceChange& level, const LightChange& change, std::uint32_t stamp,
                  bool buried_may_differ) override;

    void offer_turns(std::uint32_t receiver, const Vector3& focus, TurnPicker& picker) override;
    StepResult step(const LiveScene& level, const CacheSolve* solve, const Turn& turn, double seconds) override;
    void interrupt() override;

    [[nodiscard]] bool has_news() const override { return volume_.has_news(); }
    Stages write(const World& world, BakedLevel& level) override;

private:
    void step_guard(const World& world, std::uint32_t probe, Chore chore);
    /// Traces a probe, and then its extra probes.
    void step_light(const LiveScene& level, const CacheSolve* solve, std::uint32_t probe, Chore chore);
    /// Without `solve`, from whole paths.
    void start_gather(const World& world, const CacheSolve* solve, const Vector3& position, Quality quality,
                      std::uint64_t seed);

    const Settings& settings_;
    Quality quality_;
    std::size_t index_;
    LiveVolume volume_;
    LiveDrift drift_;
    std::shared_ptr<const Volume> published_;

    std::uint32_t site_ = 0;  ///< Of the probe that is being traced.
    std::optional<ProbeGather> gather_;
    bool reads_cache_ = false;
    double guard_seconds_ = 0;  ///< The longest of the recent steps of leak data.
};

}  // namespace libprobe::bake
