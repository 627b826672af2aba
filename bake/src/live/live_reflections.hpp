#pragma once

#include "live/live_receiver.hpp"
#include "reflections/reflections.hpp"
#include "reflections/view_change.hpp"

namespace libprobe::bake {

class LiveReflections final : public LiveReceiver {
public:
    /// All stale. Keeps a reference to `settings`.
    LiveReflections(const Settings& settings, std::vector<ReflectionPlacement> placements);
    /// With nothing to do.
    LiveReflections(const Settings& settings, const BakedLevel& baked);

    void mark_light(const Bounds& region, std::uint32_t stamp, bool buried_may_differ) override;
    void mark_geometry(const Bounds& region, std::uint32_t stamp) override { mark_light(region, stamp, false); }
    [[nodiscard]] std::size_t stale_count() const override;
    Stages survey(const SurfaceChange& level, const LightChange& change, std::uint32_t stamp,
                  bool buried_may_differ) override;

    void offer_turns(std::uint32_t receiver, const Vector3& focus, TurnPicker& picker) override;
    StepResult step(const LiveScene& level, const CacheSolve* solve, const Turn& turn, double seconds) override;
    void interrupt() override;

    [[nodiscard]] bool has_news() const override { return has_news_; }
    Stages write(const World& world, BakedLevel& level) override;

private:
    const Settings& settings_;
    std::vector<ReflectionPlacement> placements_;
    std::vector<std::shared_ptr<const ReflectionProbe>> probes_;  ///< Null until its first bake.
    std::vector<BlockValues> drifts_;
    std::vector<std::bitset<KeptView::blocks>> stale_blocks_;
    bool has_news_ = false;

    std::optional<ReflectionBake> bake_;
    std::optional<StageStepper> stages_;
};

}  // namespace libprobe::bake
