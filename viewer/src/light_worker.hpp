#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "baked_light.hpp"
#include "level.hpp"

namespace libprobe::viewer {

/// Bakes and relights on a thread of its own, so that the window never waits. Destroying it cancels the work.
class LightWorker {
public:
    struct News {
        std::shared_ptr<const BakedLight> light;  ///< Null if there is none since the last news.
        std::vector<std::string> messages;        ///< Likewise only the new ones.
        std::string activity;                     ///< Empty when there is nothing to do.
        float progress = 0;                       ///< Of the activity, from 0 to 1.
    };

    /// With no `baked` light, starts a bake by the level's settings, after a rough one that is quick.
    LightWorker(std::shared_ptr<const Level> level, Snapshot baked, unsigned threads);

    /// Refreshes every probe for these lights, nearest to the focus first. It takes over from an unfinished bake.
    void relight(const std::vector<bake::Light>& lights);
    void set_focus(const Vector3& focus);

    [[nodiscard]] News take_news();

private:
    void work(const std::stop_token& stop);
    void bake_twice(const std::stop_token& stop);
    void keep_relighting(const std::stop_token& stop);
    /// False if it was stopped first.
    bool wait_for_lights(const std::stop_token& stop);

    void report(const std::string& activity, float progress);
    void publish(std::shared_ptr<const BakedLight> light);
    void tell(const std::string& message);

    std::shared_ptr<const Level> level_;
    Snapshot latest_;  ///< Only the worker's thread uses it.
    unsigned threads_;

    std::mutex mutex_;  ///< For the next four.
    std::condition_variable_any lights_changed_;
    std::optional<std::vector<bake::Light>> new_lights_;
    Vec3 focus_;
    News news_;

    std::jthread thread_;  ///< Last, so that it stops before the rest is destroyed.
};

}  // namespace libprobe::viewer
