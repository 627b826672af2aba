#pragma once

#include <condition_variable>
#include <optional>
#include <stop_token>

#include "background.hpp"
#include "baked_light.hpp"
#include "level.hpp"

namespace libprobe::bake {
class LiveBaker;
}

namespace libprobe::viewer {

/// Keeps the probes of a bake up with a sky and lights that change, on a thread of its own.
class Relighter {
public:
    struct News {
        std::shared_ptr<const BakedLight> light;  ///< Null if there is none since the last news.
        std::string error;                        ///< Likewise.
        Activity activity;
    };

    /// `settings` are those of `baked`.
    Relighter(std::shared_ptr<const Level> level, bake::Settings settings, Snapshot baked);

    /// Refreshes every probe, nearest to the focus first.
    void relight(const bake::ChosenLighting& lighting);
    void set_focus(const Vector3& focus);

    [[nodiscard]] News take_news();

private:
    void work(const std::stop_token& stop);
    /// Until all is fresh, or the lighting has changed again.
    void refresh(bake::LiveBaker& baker, const std::stop_token& stop);

    std::shared_ptr<const Level> level_;
    bake::Settings settings_;
    // Only the thread uses these two.
    Snapshot latest_;
    std::chrono::steady_clock::time_point published_;

    std::mutex mutex_;  ///< For the next four.
    std::condition_variable_any lighting_changed_;
    std::optional<bake::ChosenLighting> new_lighting_;
    Vec3 focus_;
    News news_;

    std::jthread thread_;  ///< Last, so that it stops before the rest is destroyed.
};

[[nodiscard]] bool is_same(const bake::Sky& a, const bake::Sky& b);

}  // namespace libprobe::viewer
