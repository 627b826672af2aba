#pragma once

#include "live/live_receiver.hpp"
#include "live/live_volume.hpp"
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

    void offer_turns(std::uint32_t receiver, const Vector3& focus, TurnPicker& picker) override;
    StepResult step(const World& world, const SharedLight* shared, const Turn& turn, double seconds) override;
    void interrupt() override;

    [[nodiscard]] bool has_news() const override { return volume_.has_news(); }
    Stages write(const World& world, BakedLevel& level) override;

private:
    void step_guard(const World& world, std::uint32_t probe, Chore chore);
    /// Traces a probe, and then its extra probes.
    void step_light(const World& world, const SharedLight* shared, std::uint32_t probe, Chore chore);
    void start_gather(const SharedLight& shared, const Vector3& position, std::uint64_t seed);

    const Settings& settings_;
    Quality quality_;
    std::size_t index_;
    LiveVolume volume_;
    std::shared_ptr<const Volume> published_;

    std::uint32_t site_ = 0;  ///< Of the probe that is being traced.
    std::optional<ProbeGather> gather_;
    std::optional<ProbeEstimator> estimator_;
    double guard_seconds_ = 0;  ///< The longest of the recent steps of leak data.
};

}  // namespace libprobe::bake
