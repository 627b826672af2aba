#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "baked_light.hpp"
#include "level.hpp"

namespace libprobe::viewer {

/// Bakes on a thread of its own, and hands the window each result. Destroying it cancels the work.
class LightWorker {
public:
    struct News {
        std::shared_ptr<const BakedLight> light;  ///< Null if there is none since the last news.
        std::vector<std::string> messages;        ///< Likewise only the new ones.
        std::string activity;                     ///< Empty when there is nothing to do.
        float progress = 0;                       ///< Of the activity, from 0 to 1.
    };

    /// Starts a bake by the level's settings, after a rough one that is quick.
    LightWorker(std::shared_ptr<const Level> level, unsigned threads);

    [[nodiscard]] News take_news();

private:
    void bake_twice(const std::stop_token& stop);
    void report(const std::string& activity, float progress);
    void publish(std::shared_ptr<const BakedLight> light);
    void tell(const std::string& message);

    std::shared_ptr<const Level> level_;
    unsigned threads_;
    std::mutex mutex_;
    News news_{.activity = "Baking"};
    std::jthread thread_;  ///< Last, so that it stops before the rest is destroyed.
};

}  // namespace libprobe::viewer
