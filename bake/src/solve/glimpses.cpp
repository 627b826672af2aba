#include "solve/glimpses.hpp"

namespace libprobe::bake {

std::vector<Glimpse> glimpse_patches(CellReader& reader, const Departure& from, float radiance, std::uint64_t seed) {
    constexpr float largest_share = 1.0f / 64, least_contrast = 8, least_contribution = 0.01f;
    constexpr std::size_t most_kept = 16;
    constexpr std::uint32_t tries = 3;
    struct Candidate {
        const Patch* patch;
        float share;
    };
    std::vector<Candidate> candidates;
    // One bright place may be cut into many patches that each bring too little. So these add up, and whenever their
    // sum is enough, the last one stands for them.
    const float enough = least_contribution * radiance;
    float pooled = enough * unit_float(seed);
    for (const Patch& patch : reader.context.tracer.patches().all()) {
        if (!(patch.radiance > least_contrast * radiance)) continue;
        const Vector3 offset = patch.box.center() - from.position;
        const float share = patch.area / (patch.area + 8 * pi * offset.squaredNorm());  // Seen at 60 degrees.
        if (!(share < largest_share && offset.dot(from.normal) >= 0 && patch.faces(offset.normalized()))) continue;
        if (const float light = share * patch.radiance; light > enough) {
            candidates.push_back({&patch, share});
        } else if (pooled += light; pooled > enough) {
            pooled -= enough;
            candidates.push_back({&patch, enough / patch.radiance});
        }
    }
    const auto kept = candidates.begin() + static_cast<std::ptrdiff_t>(std::min(most_kept, candidates.size()));
    std::ranges::partial_sort(candidates, kept, std::greater{},
                              [](const Candidate& c) { return c.share * c.patch->radiance; });
    candidates.erase(kept, candidates.end());

    std::vector<Glimpse> glimpses;
    for (std::uint32_t i = 0; i < tries * candidates.size(); ++i) {
        const auto [patch, share] = candidates[i / tries];
        Sampler sampler(mix_seed(seed, i / tries), i % tries);
        const Vector2 u = sampler.next_2d();
        const Vector3 target =
            patch->box.min() + patch->box.sizes().cwiseProduct(Vector3(u.x(), sampler.next_1d(), u.y()));
        const Vector3 direction = (target - from.position).stableNormalized();
        if (!(direction.squaredNorm() > 0.5f)) continue;
        const Arrival arrival = reader.cast({from.position, direction});
        ++reader.context.rays;
        if (!arrival.hit || arrival.hit->distance < (target - from.position).norm() - patch->box.diagonal().norm())
            continue;
        const float seen = mean(reader.radiance(arrival, from, sampler));
        if (seen > 2 * radiance && seen < infinity) glimpses.push_back({arrival.point(), share / tries, seen});
    }
    return glimpses;
}

}  // namespace libprobe::bake
