#include "live/live_probes.hpp"

#include <chrono>

#include "math/sampling.hpp"

namespace libprobe::bake {
namespace {

/// A rough probe need only show a plain change, such as a lamp that was switched.
constexpr std::uint32_t rough_paths = 256;
/// Between two looks at the clock. A ray that ends in the cache costs less than a whole path.
constexpr std::uint32_t paths_per_step = 16, rays_per_step = 64;
/// Over the error: the rays after which a probe gives up on the cache.
constexpr float most_cached_rays = 120;

/// A rough result is shown only if it proves the old light wrong. Otherwise a door would set the whole level
/// flickering.
bool is_news(const Tracer& tracer, const TracedProbe& rough, const RadianceSh& old) {
    if (old == RadianceSh{}) return true;
    const float radiance = sh_y0 * mean(to_eigen(rough.sh.c[0])), old_radiance = sh_y0 * mean(to_eigen(old.c[0]));
    const float unseen = 2 * tracer.bright_radiance() / rough_paths;  // What so few paths may have missed altogether.
    return probe_error(rough.sh, old) * old_radiance > 2 * rough.error * radiance + unseen;
}

/// A live solve's cells were made for any light, and are too coarse for a probe that takes its light through a slit.
/// Such a probe needs many rays, or sees the solve's halves disagree, and is then traced with whole paths.
bool is_reliable(const TracedProbe& probe, const Quality& own, float whole_error) {
    return probe.error <= own.error && probe.cache_noise + probe.cache_bias <= whole_error * whole_error;
}

}  // namespace

LiveProbes::LiveProbes(const Settings& settings, const Quality& quality, std::size_t index, LiveVolume volume,
                       std::shared_ptr<const Volume> baked)
    : settings_(settings),
      quality_(quality),
      index_(index),
      volume_(std::move(volume)),
      drift_(volume_),
      published_(std::move(baked)) {}

void LiveProbes::mark_light(const Bounds& region, std::uint32_t stamp, bool buried_may_differ) {
    volume_.mark_light(region, stamp);
    if (buried_may_differ) volume_.mark_buried(region, stamp);
}

Stages LiveProbes::survey(const SurfaceChange& level, const LightChange& change, std::uint32_t stamp,
                          bool buried_may_differ) {
    co_yield drift_.survey(volume_, level, change, settings_.error, stamp);
    if (buried_may_differ) volume_.mark_buried(everywhere, stamp);
}

void LiveProbes::offer_turns(std::uint32_t receiver, const Vector3& focus, TurnPicker& picker) {
    volume_.offer_turns(receiver, focus, picker);
}

StepResult LiveProbes::step(const LiveScene& level, const CacheSolve* solve, const Turn& turn, double seconds) {
    const auto chore = volume_.next_chore(turn.item);
    if (!chore || (chore == Chore::full_light && turn.stamp != Turn::last)) return StepResult::done;
    if (chore >= Chore::rough_light) {
        step_light(level, solve, turn.item, *chore);
    } else if (seconds > guard_seconds_) {
        step_guard(level.world(), turn.item, *chore);
    } else {
        return StepResult::needs_time;
    }
    return StepResult::busy;
}

void LiveProbes::step_guard(const World& world, std::uint32_t probe, Chore chore) {
    const auto start = std::chrono::steady_clock::now();
    chore == Chore::guard ? volume_.guard(world.space(), probe) : volume_.find_extras(world.space(), probe);
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    guard_seconds_ = std::max(spent.count(), guard_seconds_ - guard_seconds_ / 64);
}

void LiveProbes::step_light(const LiveScene& level, const CacheSolve* solve, std::uint32_t probe, Chore chore) {
    const World& world = level.world();
    const auto position = volume_.site_position(probe, site_);
    const std::uint64_t first_seed = light_probe_seed(settings_, index_, probe),
                        seed = site_ == 0 ? first_seed : mix_seed(first_seed, site_);
    if (position) {
        const bool is_full = chore == Chore::full_light;
        if (!gather_)
            start_gather(world, is_full ? solve : nullptr, *position, is_full ? quality_ : Quality{0, rough_paths},
                         seed);
        if (!gather_->advance(reads_cache_ ? rays_per_step : paths_per_step)) return;
        const TracedProbe traced = gather_->result();
        gather_.reset();
        if (reads_cache_ && !is_reliable(traced, solve->gather_quality(), quality_.error))
            return start_gather(world, nullptr, *position, quality_, seed);
        if (is_full || is_news(world.tracer(), traced, volume_.light(probe, site_)))
            volume_.set_light(probe, site_, traced.sh);
    }
    if (++site_ < volume_.site_count(probe)) return;
    site_ = 0;
    volume_.finish(probe, chore);
    drift_.note_traced(probe, level.is_surveyed());
}

void LiveProbes::start_gather(const World& world, const CacheSolve* solve, const Vector3& position, Quality quality,
                              std::uint64_t seed) {
    reads_cache_ = solve != nullptr;
    const Basis& basis = volume_.has_band2() ? band2_probe_basis : probe_basis;
    if (solve == nullptr) return gather_.emplace(world.tracer(), ErrorScale{}, basis).start(position, quality, seed);
    quality = solve->gather_quality();
    quality.max_samples =
        static_cast<std::uint32_t>(std::min<double>(quality.max_samples, most_cached_rays / quality.error));
    gather_.emplace(solve->level(), solve->scale(), basis).start(position, quality, seed);
}

void LiveProbes::interrupt() {
    gather_.reset();
    site_ = 0;
}

Stages LiveProbes::write(const World& world, BakedLevel& level) {
    if (volume_.has_news()) co_yield volume_.publish(world.space(), published_);
    level.volumes.push_back(published_);
}

}  // namespace libprobe::bake
