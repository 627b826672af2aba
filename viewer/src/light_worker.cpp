#include "light_worker.hpp"

#include <fmt/core.h>

#include "light_sources.hpp"

namespace libprobe::viewer {

LightWorker::LightWorker(std::shared_ptr<const Level> level, unsigned threads)
    : level_(std::move(level)), threads_(threads), thread_([this](const std::stop_token& stop) {
          try {
              bake_twice(stop);
          } catch (const std::exception& error) {
              tell(fmt::format("error: {}", error.what()));
          }
          report("", 0);
      }) {}

void LightWorker::bake_twice(const std::stop_token& stop) {
    const auto run = [&](const char* name, const bake::Settings& settings, const Log& log) {
        const auto on_progress = [&](const bake::Progress& progress) {
            report(fmt::format("{}: {}", name, progress.stage), progress.done / std::max<float>(progress.total, 1));
            return !stop.stop_requested();
        };
        publish(bake_light(level_->scene, settings, {.threads = threads_, .on_progress = on_progress}, log));
    };
    bake::Settings rough = level_->settings;
    rough.samples = 128;
    rough.reflection_probes.emplace();
    rough.encoding = bake::Encoding::float32;
    if (!level_->settings.samples || level_->settings.samples > rough.samples) {
        run("Preview", rough, [](const std::string&) {});
    }
    run("Baking", level_->settings, [this](const std::string& message) { tell(message); });
}

LightWorker::News LightWorker::take_news() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(news_, {.activity = news_.activity, .progress = news_.progress});
}

void LightWorker::report(const std::string& activity, float progress) {
    const std::scoped_lock lock(mutex_);
    news_.activity = activity;
    news_.progress = progress;
}

void LightWorker::publish(std::shared_ptr<const BakedLight> light) {
    const std::scoped_lock lock(mutex_);
    news_.light = std::move(light);
}

void LightWorker::tell(const std::string& message) {
    const std::scoped_lock lock(mutex_);
    news_.messages.push_back(message);
}

}  // namespace libprobe::viewer
