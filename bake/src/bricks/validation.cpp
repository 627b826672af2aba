#include "bricks/validation.hpp"

#include "bricks/level_light.hpp"
#include "gather/grouping.hpp"
#include "space/standing.hpp"

namespace libprobe::bake {
namespace {

/// Of the bright places. A leak into a black space counts against this, since sealed voids are many and seldom seen.
constexpr float black_scale = 0.03f;
/// So many probes in enclosed places, or on open ground, tell their RMS error to about 5% of itself.
constexpr float probes_of_a_kind = 384, fewest_of_a_kind = 32;

ProbeTier tier_of(const ValidationProbe& probe) {
    return probe.is_standing == 0 ? air_tier : is_enclosed(probe.enclosure) ? room_tier : floor_tier;
}

}  // namespace

Validator::Validator(const LightPass& pass, const BrickPlan& plan, std::span<const Volume> grids,
                     const BrickMaker& bricks, const Region* stale)
    : pass_(pass),
      plan_(plan),
      grids_(grids),
      bricks_(bricks),
      stale_(stale),
      tracer_(pass, plan.validation_tiers, false),
      scale_(pass.scale) {
    for (std::uint32_t source = 0; source < grids.size(); ++source) {
        std::vector<float> lux;
        for (const RadianceSh& light : grids[source].light.floats) {
            if (light.c[0] != Rgb{}) lux.push_back(mean(mean_irradiance(light)));
        }
        bright_lux_[source] = percentile(std::move(lux), CacheSolve::bright_places);
        if (tracer_.is_independent())
            scale_.darkest_lux[source] =
                pass.bake.settings.darkest_lux.value_or(bright_lux_[source] * CacheSolve::darkest_share);
    }
}

std::vector<ValidationProbe> Validator::trace(std::vector<ValidationProbe> places, bool is_exact,
                                              std::uint64_t seed) const {
    std::erase_if(places, [&](const ValidationProbe& place) { return !covers(place.position); });
    std::vector<ProbeSite> sites;
    sites.reserve(places.size());
    for (const ValidationProbe& place : places)
        sites.push_back({place.position, is_exact ? judging_tier : tier_of(place), mix_seed(seed, sites.size())});
    const std::vector<TracedProbe> traced = tracer_.trace(sites);

    std::vector<ValidationProbe> probes;
    for (std::size_t i = 0; i < places.size(); ++i) {
        const std::span<const TracedProbe> own = std::span(traced).subspan(i * scale_.sources, scale_.sources);
        BySource<Color> lux;
        std::ranges::transform(own, lux.begin(), [](const TracedProbe& probe) { return mean_irradiance(probe.sh); });
        for (std::uint32_t source = 0; source < scale_.sources; ++source) {
            ValidationProbe& probe = probes.emplace_back(places[i]);
            const float shown = std::max(0.0f, mean(scale_.shown(lux, source)));
            probe.source = source;
            probe.light = own[source].sh;
            probe.scale = shown > 0 ? static_cast<float>(std::sqrt(scale_.squared(lux, source) / 3))
                                    : black_scale * bright_lux_[source];
            // Light as dim as `darkest_lux` counts half. It is the least likely to be seen, and the dearest to trace.
            probe.visibility = shown > 0 ? shown / (shown + scale_.darkest_lux[source]) : 0;
            probe.noise = own[source].error;
            probe.rays = source == 0 ? static_cast<float>(own[0].rays) : 0;
        }
    }
    return probes;
}

void Validator::compare(std::span<ValidationProbe> probes, const BrickKey& key) const {
    for (std::uint32_t source = 0; source < scale_.sources; ++source) {
        const LevelLight light(bricks_.store(source), plan_, grids_[source], key);
        for (ValidationProbe& probe : probes) {
            if (probe.source != source) continue;
            RadianceSh difference = light.at(probe.position);
            add_scaled(difference, probe.light, -1);
            const double squares = squared_lux(difference), against = 3 * std::pow(double{probe.scale}, 2);
            probe.miss =
                static_cast<float>(std::min(1.0, squares > 0 ? squares / against : 0)) - probe.noise * probe.noise;
        }
    }
}

StandingError::StandingError(const LightPass& pass, const BrickPlan& plan, const Space& space,
                             const Validator& validator, std::uint64_t seed)
    : plan_(plan),
      validator_(validator),
      wanted_(static_cast<std::size_t>(std::max(fewest_of_a_kind, probes_of_a_kind * pass.share * pass.stale_share))) {
    constexpr std::size_t tries = 4096, tries_per_task = 64, probes_per_task = 8;
    const StandingPlaces standing(space, validator.bounds());
    std::vector<ValidationProbe> places =
        map_items(pass.bake.supervisor, refine_stage, tries, tries_per_task, [&](std::size_t i) {
            Sampler sampler(seed, static_cast<std::uint32_t>(i));
            const auto point = standing.draw(sampler);
            return point && validator.covers(to_vec3(*point)) ? standing_probe(space, *point) : ValidationProbe{};
        });
    std::array<std::size_t, 2> counts{};
    std::erase_if(places, [&](const ValidationProbe& place) {
        return place.volume == 0 || ++counts[is_enclosed(place.enclosure)] > wanted_;
    });

    std::vector<Vec3> positions(places.size());
    std::ranges::transform(places, positions.begin(), &ValidationProbe::position);
    const std::vector<std::uint32_t> order = group_nearby(positions, probes_per_task);
    std::vector<std::vector<ValidationProbe>> traced;
    pass.bake.supervisor.run(
        list_stage(refine_stage, traced, (order.size() + probes_per_task - 1) / probes_per_task, [&](std::size_t task) {
            std::vector<ValidationProbe> some;
            for (std::size_t i = task * probes_per_task; i < std::min(order.size(), (task + 1) * probes_per_task); ++i)
                some.push_back(places[order[i]]);
            return validator.trace(std::move(some), true, mix_seed(~seed, task));
        }));
    for (const std::vector<ValidationProbe>& some : traced) probes_.insert(probes_.end(), some.begin(), some.end());
    validator.compare(probes_, {plan.top_level + 1});
}

/// A new brick is the finest at its place, since bricks are made from coarse to fine.
void StandingError::note_new_bricks(std::span<const BrickKey> keys) {
    const std::size_t sources = validator_.scale().sources;
    for (const BrickKey& key : keys) {
        const Bounds box = plan_.box_of(key);
        for (std::size_t i = 0; i < probes_.size(); i += sources) {
            if (box.contains(to_eigen(probes_[i].position)))
                validator_.compare(std::span(probes_).subspan(i, sources), key);
        }
    }
}

float StandingError::counted_miss(const ValidationProbe& probe) const {
    // A few places that are far off would rule the mean. The blocks that hold them get bricks whatever it is.
    return std::min(probe.miss, plan_.plainly_wrong() * plan_.plainly_wrong());
}

float StandingError::error(bool enclosed) const {
    return pooled_root(enclosed, [&](const std::vector<ValidationProbe>& probes) {
        double misses = 0, weight = 0;
        for (const ValidationProbe& probe : probes)
            misses += probe.visibility * counted_miss(probe), weight += probe.visibility;
        return misses > 0 ? misses / weight : 0;
    });
}

float StandingError::mendable_error(bool enclosed, std::span<const BrickKey> pending) const {
    const auto is_pending = [&](const Vec3& point) {
        for (std::int32_t level = 0; level <= plan_.top_level; ++level) {
            if (std::ranges::binary_search(pending, plan_.lattice.brick_at(point, level), std::less())) return true;
        }
        return false;
    };
    // About as much as a new brick's own noise and interpolation leave.
    const float left = std::pow(plan_.limits.error * 2 / 3, 2.0f);
    return pooled_root(enclosed, [&](const std::vector<ValidationProbe>& probes) {
        double gain = 0;
        for (const ValidationProbe& probe : probes)
            gain += is_pending(probe.position) ? probe.visibility * (counted_miss(probe) - left) : 0;
        // Where so few were found, they are odd corners of the level, and count by their share. A few rooms are less
        // odd.
        return gain / static_cast<double>(std::max(probes.size(), wanted_ / (enclosed ? 4 : 1)));
    });
}

float StandingError::median_error(bool enclosed) const {
    return pooled_root(enclosed, [&](const std::vector<ValidationProbe>& probes) {
        std::vector<float> misses;
        for (const ValidationProbe& probe : probes) {
            if (probe.visibility > 0.5f) misses.push_back(probe.miss);
        }
        return percentile(std::move(misses), 0.5f);
    });
}

float StandingError::pooled_root(bool enclosed,
                                 const std::function<double(const std::vector<ValidationProbe>&)>& squared) const {
    return static_cast<float>(std::sqrt(validator_.scale().pooled([&](std::uint32_t source) {
        std::vector<ValidationProbe> own;
        std::ranges::copy_if(probes_, std::back_inserter(own), [&](const ValidationProbe& probe) {
            return probe.source == source && is_enclosed(probe.enclosure) == enclosed;
        });
        return std::max(0.0, squared(own));
    })));
}

std::uint64_t StandingError::rays() const {
    double sum = 0;
    for (const ValidationProbe& probe : probes_) sum += probe.rays;
    return static_cast<std::uint64_t>(sum);
}

}  // namespace libprobe::bake
