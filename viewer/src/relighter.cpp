#include "relighter.hpp"

#include "libprobe/bake/live.hpp"

namespace libprobe::viewer {
namespace {

/// The live baker gives every probe a rough refresh before it finishes any, and counts only those that are finished.
/// So the rough pass is measured by how many of a sample of lit probes have changed.
class RoughPassMeter {
public:
    explicit RoughPassMeter(const runtime::ProbeSet& before) {
        constexpr std::size_t enough = 256;
        for (std::size_t volume = 0; volume < before.volume_count(); ++volume) {
            const std::size_t count = before.volume(volume).probe_count;
            for (std::size_t i = 0; i < count; i += count / enough | 1) {
                const runtime::ProbeInfo probe = before.probe(volume, i);
                if (probe.valid && probe.sh.c[0] != Rgb{}) waiting_.push_back({{volume, i}, probe.sh.c[0]});
            }
        }
        total_ = waiting_.size();
    }

    float progress(const runtime::ProbeSet& now) {
        std::erase_if(waiting_, [&](const auto& probe) {
            return now.probe(probe.first.volume, probe.first.index).sh.c[0] != probe.second;
        });
        return 1 - static_cast<float>(waiting_.size()) / std::max<std::size_t>(total_, 1);
    }

private:
    std::vector<std::pair<ProbeId, Rgb>> waiting_;
    std::size_t total_;
};

}  // namespace

bool is_same(const bake::Sky& a, const bake::Sky& b) {
    return a.color == b.color && a.intensity == b.intensity && a.rotation == b.rotation &&
           (a.image == b.image || (a.image && b.image && a.image->texels == b.image->texels));
}

Relighter::Relighter(std::shared_ptr<const Level> level, bake::Settings settings, Snapshot baked)
    : level_(std::move(level)),
      settings_(std::move(settings)),
      latest_(std::move(baked)),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

void Relighter::work(const std::stop_token& stop) try {
    bake::LiveBaker baker(level_->scene, settings_, {.start = latest_});
    std::optional<bake::Sky> sky;
    while (!stop.stop_requested()) {
        std::unique_lock lock(mutex_);
        if (!lighting_changed_.wait(lock, stop, [&] { return new_lighting_.has_value(); })) return;
        const bake::ChosenLighting lighting = *std::exchange(new_lighting_, std::nullopt);
        lock.unlock();
        baker.set_lights(lighting.lights);
        if (!sky || !is_same(*sky, lighting.sky)) baker.set_sky(sky.emplace(lighting.sky));
        baker.mark_stale();
        refresh(baker, stop);
    }
} catch (const std::exception& error) {
    const std::scoped_lock lock(mutex_);
    news_ = {.error = error.what()};
}

void Relighter::refresh(bake::LiveBaker& baker, const std::stop_token& stop) {
    using Clock = std::chrono::steady_clock;
    using namespace std::chrono_literals;
    const Clock::time_point changed = Clock::now();
    const std::size_t total = std::max<std::size_t>(baker.stale_count(), 1);
    RoughPassMeter rough{runtime::ProbeSet(baker.snapshot())};
    for (bool is_over = false; !is_over && !stop.stop_requested();) {
        std::unique_lock lock(mutex_);
        const Vec3 focus = focus_;
        lock.unlock();
        const bool is_finished = baker.update(30ms, focus);
        const runtime::ProbeSet probes(baker.snapshot());

        // Each snapshot costs the window an upload and a frame, so they grow rarer as the light settles.
        std::shared_ptr<const BakedLight> light;
        const auto interval = std::clamp<Clock::duration>((Clock::now() - changed) / 4, 60ms, 4s);
        if ((is_finished || Clock::now() - published_ > interval) && probes.snapshot() != latest_) {
            light = std::make_shared<BakedLight>(probes);
            latest_ = probes.snapshot();
            published_ = Clock::now();
        }
        // Probes that need no tracing are finished in the rough pass, so the count alone does not tell that it is over.
        constexpr float rough_share = 0.3f;
        const float progress = rough_share * rough.progress(probes) +
                               (1 - rough_share) * (1 - static_cast<float>(baker.stale_count()) / total);
        lock.lock();
        if (light) news_.light = std::move(light);
        is_over = is_finished || new_lighting_;
        news_.activity = is_finished && !new_lighting_ ? Activity{} : Activity{"Relighting", progress};
    }
}

void Relighter::relight(const bake::ChosenLighting& lighting) {
    const std::scoped_lock lock(mutex_);
    new_lighting_ = lighting;
    news_.activity = {"Relighting"};
    lighting_changed_.notify_one();
}

void Relighter::set_focus(const Vector3& focus) {
    const std::scoped_lock lock(mutex_);
    focus_ = to_vec3(focus);
}

Relighter::News Relighter::take_news() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(news_, {.activity = news_.activity});
}

}  // namespace libprobe::viewer
