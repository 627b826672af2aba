#include "light_worker.hpp"

#include <fmt/core.h>

#include "libprobe/bake/live.hpp"
#include "light_sources.hpp"

namespace libprobe::viewer {

LightWorker::LightWorker(std::shared_ptr<const Level> level, Snapshot baked, unsigned threads)
    : level_(std::move(level)),
      latest_(std::move(baked)),
      threads_(threads),
      news_{.activity = latest_ ? "" : "Baking"},
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

void LightWorker::work(const std::stop_token& stop) try {
    if (!latest_) bake_twice(stop);
    if (wait_for_lights(stop)) keep_relighting(stop);
} catch (const std::exception& error) {
    tell(fmt::format("error: {}", error.what()));
    report("", 0);
}

void LightWorker::bake_twice(const std::stop_token& stop) try {
    const auto run = [&](const char* name, const bake::Settings& settings, const Log& log) {
        const auto on_progress = [&](const bake::Progress& progress) {
            report(fmt::format("{}: {}", name, progress.stage), progress.done / std::max<float>(progress.total, 1));
            // New lights make the rest of a bake pointless, once there is a preview to relight.
            const std::scoped_lock lock(mutex_);
            return !stop.stop_requested() && !(new_lights_ && latest_);
        };
        publish(bake_light(level_->scene, settings, {.threads = threads_, .on_progress = on_progress}, log));
    };
    constexpr std::uint32_t few_samples = 128;  // As quick as a preview.
    bake::Settings rough = level_->settings;
    rough.preview = true;
    rough.reflection_probes = bake::no_reflection_probes;
    rough.lightmaps.reset();
    rough.encoding = bake::Encoding::float32;
    if (!level_->settings.samples || level_->settings.samples > few_samples) {
        run("Preview", rough, [](const std::string&) {});
    }
    run("Baking", level_->settings, [this](const std::string& message) { tell(message); });
} catch (const bake::Cancelled&) {
    return;  // For new lights, or because the window is closing.
}

void LightWorker::keep_relighting(const std::stop_token& stop) {
    using Clock = std::chrono::steady_clock;
    using namespace std::chrono_literals;
    bake::LiveBaker baker(level_->scene, level_->settings, {.start = latest_});
    Clock::time_point changed, published;
    float total = 1;
    while (!stop.stop_requested()) {
        std::unique_lock lock(mutex_);
        const auto lights = std::exchange(new_lights_, std::nullopt);
        const Vec3 focus = focus_;
        lock.unlock();
        if (lights) {
            baker.set_lights(*lights);
            baker.mark_stale();
            total = std::max<float>(baker.stale_count(), 1);
            changed = Clock::now();
        }

        const bool finished = baker.update(30ms, focus);
        report("Relighting", 1 - baker.stale_count() / total);
        // Each snapshot costs the window an upload and a frame, so they grow rarer as the light settles.
        const Clock::time_point now = Clock::now();
        if (finished || now - published > std::clamp<Clock::duration>((now - changed) / 4, 60ms, 4s)) {
            const Snapshot snapshot = baker.snapshot();
            if (snapshot != latest_) publish(std::make_shared<BakedLight>(runtime::ProbeSet(snapshot)));
            published = now;
        }
        if (finished && !wait_for_lights(stop)) return;
    }
}

bool LightWorker::wait_for_lights(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!new_lights_) news_.activity.clear();
    return lights_changed_.wait(lock, stop, [&] { return new_lights_.has_value(); }) && !stop.stop_requested();
}

void LightWorker::relight(const std::vector<bake::Light>& lights) {
    const std::scoped_lock lock(mutex_);
    new_lights_ = lights;
    lights_changed_.notify_one();
}

void LightWorker::set_focus(const Vector3& focus) {
    const std::scoped_lock lock(mutex_);
    focus_ = to_vec3(focus);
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
    latest_ = light->probes().snapshot();
    const std::scoped_lock lock(mutex_);
    news_.light = std::move(light);
}

void LightWorker::tell(const std::string& message) {
    const std::scoped_lock lock(mutex_);
    news_.messages.push_back(message);
}

}  // namespace libprobe::viewer
