#include "live/jobs.hpp"

#include "trace/sampling.hpp"

namespace libprobe::bake {
namespace {

constexpr std::uint32_t rough_paths = 256, paths_per_step = 16;

}  // namespace

LightJob::LightJob(const Tracer& tracer, LiveVolume& volume, std::uint32_t probe, Chore chore, const Quality& quality,
                   std::uint64_t seed)
    : tracer_(tracer),
      volume_(volume),
      probe_(probe),
      chore_(chore),
      quality_(chore == Chore::rough_light ? Quality{0, rough_paths} : quality),
      seed_(seed) {}

/// A rough result is shown only if it proves the old light wrong. Otherwise a door would set the whole level
/// flickering.
bool LightJob::is_news(const TracedProbe& rough, const RadianceSh& old) const {
    if (old == RadianceSh{}) return true;
    const float radiance = sh_y0 * mean(to_eigen(rough.sh.c[0])), old_radiance = sh_y0 * mean(to_eigen(old.c[0]));
    const float unseen = 2 * tracer_.bright_radiance() / rough_paths;  // What so few paths may have missed altogether.
    return probe_error(rough.sh, old) * old_radiance > 2 * rough.error * radiance + unseen;
}

bool LightJob::step() {
    if (!estimator_) {
        const auto position = volume_.site_position(probe_, site_);
        if (position) estimator_.emplace(tracer_, *position, quality_, site_ == 0 ? seed_ : mix_seed(seed_, site_));
    }
    if (estimator_) {
        if (!estimator_->advance(paths_per_step)) return false;
        const TracedProbe& traced = estimator_->result();
        if (chore_ == Chore::full_light || is_news(traced, volume_.light(probe_, site_)))
            volume_.set_light(probe_, site_, traced.sh);
        estimator_.reset();
    }
    if (++site_ < volume_.site_count(probe_)) return false;
    volume_.finish(probe_, chore_);
    return true;
}

std::shared_ptr<const ReflectionProbe> ReflectionJob::step() {
    if (stage_ && next_task_ < stage_->tasks) {
        stage_->accept(next_task_, stage_->run(next_task_));
        ++next_task_;
        return nullptr;
    }
    next_task_ = 0;
    stage_ = bake_.next_stage();
    return stage_ ? nullptr : bake_.take().probe;
}

}  // namespace libprobe::bake
