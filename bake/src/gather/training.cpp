#include "gather/training.hpp"

namespace libprobe::bake {
namespace {

/// Recent runs make up half of a guide, and each new one a third of those. So it remembers about six.
constexpr float recent_share = 0.5f, last_run_share = 1.0f / 3;
constexpr std::size_t most_recent_samples = 384;

void scale_variances(std::span<GuideSample> samples, float factor) {
    for (GuideSample& sample : samples) sample.variance *= factor;
}

struct PatchTarget {
    const Patch* patch;
    float share;  ///< Of the sphere.
};

/// The patches that would bring the most, of those that a usual round would miss.
std::vector<PatchTarget> choose_targets(const BrightPatches& patches, const Origin& from, float radiance,
                                        std::size_t most, float u) {
    // A larger one is met by the first 64 rays. A dimmer one, or one with less of the light, adds little variance.
    constexpr float largest_share = 1.0f / 64, least_contrast = 8, least_contribution = 0.01f;
    std::vector<PatchTarget> targets;
    // One bright place may be cut into many patches that each bring too little. So these add up, and whenever their
    // sum is enough, the last one stands for them.
    const float enough = least_contribution * radiance;
    float pooled = enough * u;
    for (const Patch& patch : patches.all()) {
        if (!(patch.radiance > least_contrast * radiance)) continue;
        const Vector3 offset = patch.box.center() - from.position;
        const float share = patch.area / (patch.area + 8 * pi * offset.squaredNorm());  // Seen at 60 degrees.
        if (!(share < largest_share && offset.dot(from.normal) >= 0 && patch.faces(offset.normalized()))) continue;
        if (const float light = share * patch.radiance; light > enough) {
            targets.push_back({&patch, share});
        } else if (pooled += light; pooled > enough) {
            pooled -= enough;
            targets.push_back({&patch, enough / patch.radiance});
        }
    }
    const auto kept = targets.begin() + static_cast<std::ptrdiff_t>(std::min(most, targets.size()));
    std::ranges::partial_sort(targets, kept, std::greater{},
                              [](const PatchTarget& target) { return target.share * target.patch->radiance; });
    targets.erase(kept, targets.end());
    return targets;
}

}  // namespace

std::vector<GuideSample> try_bright_patches(Gather& gather, const Origin& from, std::uint32_t tries,
                                            std::uint64_t seed) {
    constexpr std::size_t most_targets = 16, fewest_targets = 4;
    const LitLevel& level = gather.context.level;
    const Departure departure{from.position, from.normal, &Lights::for_probes, uniform_density};
    std::vector<GuideSample> found;
    PathLight light;
    for (std::uint32_t source = 0; source < level.sources; ++source) {
        const float usual = gather.expected_radiance(source);
        const std::vector<PatchTarget> targets =
            choose_targets(level.tracers[source]->patches(), from, usual,
                           std::max(fewest_targets, most_targets / level.sources), unit_float(seed));
        const std::size_t first = found.size();
        std::vector<float> radiances;
        float total = usual;
        for (std::uint32_t i = 0; i < tries * targets.size(); ++i) {
            const auto [patch, share] = targets[i / tries];
            Sampler sampler(mix_seed(seed, i / tries), i % tries);
            const Vector2 u = sampler.next_2d();
            const Vector3 offset = patch->box.min() - from.position +
                                   patch->box.sizes().cwiseProduct(Vector3(u.x(), sampler.next_1d(), u.y()));
            Arrival arrival{{from.position, offset.stableNormalized()}};
            if (!(arrival.ray.direction.squaredNorm() > 0.5f)) continue;
            cast_batch(gather.context, {&arrival, 1});
            if (!arrival.hit || arrival.hit->distance < offset.norm() - patch->box.diagonal().norm()) continue;
            const float distance = arrival.hit->distance, own_share = share / static_cast<float>(tries);
            follow_path(gather.context, arrival, departure, 1, sampler, light);
            const float seen = mean(light.radiance[source]);
            if (!(seen > 2 * usual && seen < infinity)) continue;
            found.push_back({to_vec3(from.position + arrival.ray.direction * distance),
                             distance * std::sqrt(4 * pi * own_share), own_share / static_cast<float>(level.sources)});
            radiances.push_back(seen);
            total += own_share * seen;
        }
        for (std::size_t i = 0; i < radiances.size(); ++i)
            found[first + i].variance *= (radiances[i] / total) * (radiances[i] / total);
    }
    return found;
}

const DirectionGuide& RunGuide::start_run(std::span<const Origin> points, std::uint32_t rays) {
    Bounds box;
    Vector3 normal = Vector3::Zero();
    for (const Origin& point : points) box.extend(point.position), normal += point.normal;
    GuideView view{box.center(), box.diagonal().norm(), normal.normalized(), 0, rays};
    for (const Origin& point : points)
        view.normal_spread = std::max(view.normal_spread, (point.normal - view.normal).norm());
    const float share = runs_ == 0 ? 0 : earlier_.empty() ? 1 : recent_share;
    guide_.train(view, std::array{DirectionGuide::Lesson{earlier_, 1 - share}, DirectionGuide::Lesson{recent_, share}});
    return guide_;
}

void RunGuide::finish_run(std::vector<GuideSample>& training, std::uint32_t sites, float u) {
    if (sites == 0) return;
    thin_out(training, most_recent_samples / 2, u);
    scale_variances(training, 1 / static_cast<float>(sites));
    round_.insert(round_.end(), training.begin(), training.end());
    const float share = std::max(last_run_share, 1 / static_cast<float>(++runs_));
    scale_variances(training, share);
    scale_variances(recent_, 1 - share);
    recent_.insert(recent_.end(), training.begin(), training.end());
    thin_out(recent_, most_recent_samples, u);
    training.clear();
}

std::vector<GuideSample> RunGuide::for_next_round(std::size_t count, float u) && {
    constexpr float last_round_share = 2.0f / 3;  // It is usually twice as long as all before.
    if (runs_ > 0) {
        scale_variances(round_, last_round_share / static_cast<float>(runs_));
        scale_variances(earlier_, 1 - last_round_share);
    }
    earlier_.insert(earlier_.end(), round_.begin(), round_.end());
    thin_out(earlier_, count, u);
    return std::move(earlier_);
}

}  // namespace libprobe::bake
