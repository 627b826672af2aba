#include "solve/shared_light.hpp"

#include "solve/walks.hpp"

namespace libprobe::bake {
namespace {

enum SeedUse : std::uint64_t {
    scout_choice,
    blind_walks,
    scout_rays,
    guided_walks,
    cell_rays,
    darkest_rays,
    audit_rays
};

/// The error that the counts below are given for.
constexpr double usual_error = 0.03;
/// Times the root of the number of viewpoints, since more of them share each surface.
constexpr double spots_per_root = 6000;
/// The most bounds the solve's memory at about 300 MB.
constexpr double fewest_spots = 2e4, most_spots = 4e6;
constexpr double rough_share = 0.1;  ///< Of the spots.
constexpr double walks_per_scout = 128;
constexpr std::size_t scouts_per_group = 16, auditors = 256;
/// A scout in difficult light may send this many times the walks of others.
constexpr double most_extra_walks = 8;

/// Of the squared error, for each of noise and bias. Time is least near this share on every level measured.
constexpr float solve_share = 0.25f;
/// The probes' own rays keep this much of it whatever the solve's part. Where that is large, it is so in the same few
/// places where rays are dearest, and could not be made up for.
constexpr float least_gather_share = 0.7f;
/// Past this, the noise of a cell is mostly that of where its spots happen to lie, which more rays do not lessen.
constexpr std::uint32_t useful_passes = 32;

/// About `count` of `viewpoints`, each chosen in proportion to its weight and weighted to make up for the others.
std::vector<Viewpoint> sample_viewpoints(std::span<const Viewpoint> viewpoints, double total_weight, double count,
                                         std::uint64_t seed) {
    const double step = total_weight / count;
    std::vector<Viewpoint> chosen;
    for (std::size_t i = 0; i < viewpoints.size(); ++i) {
        if (unit_float(mix_seed(seed, i)) * step < viewpoints[i].weight)
            chosen.push_back({viewpoints[i].position, std::max(viewpoints[i].weight, static_cast<float>(step))});
    }
    return chosen;
}

GatheredProbe gather_alone(const SurfaceLight& surfaces, const Vec3& position, const GatherQuality& quality,
                           std::uint64_t seed) {
    ProbeGather probe(surfaces, to_eigen(position), quality, seed);
    gather_together({&probe, 1});
    return probe.result();
}

}  // namespace

SharedLight::SharedLight(const Tracer& tracer, std::span<const Viewpoint> viewpoints, const SolveQuality& quality)
    : tracer_(tracer), quality_(quality) {
    double tolerated = 0;
    for (const Viewpoint& viewpoint : viewpoints)
        total_weight_ += viewpoint.weight, tolerated += viewpoint.weight * viewpoint.tolerance;
    tolerance_ = static_cast<float>(tolerated / total_weight_);
    // A few viewpoints need as fine a solve around them as many do.
    constexpr double fewest_counted = 256;
    spot_budget_ =
        std::clamp(spots_per_root * quality.share * std::sqrt(std::max(fewest_counted, total_weight_ / quality.share)) *
                       std::pow(usual_error / quality.error, 1.5),
                   fewest_spots, most_spots / 2);
    const std::vector<Viewpoint> scouts =
        sample_viewpoints(viewpoints, total_weight_, spot_budget_ / walks_per_scout, seed(scout_choice, 0));
    std::vector<Vec3> positions(scouts.size());
    std::ranges::transform(scouts, positions.begin(), &Viewpoint::position);
    for (const std::uint32_t i : group_nearby(positions, scouts_per_group)) scouts_.push_back(scouts[i]);
}

std::size_t SharedLight::scout_groups() const {
    return (scouts_.size() + scouts_per_group - 1) / scouts_per_group;
}

std::span<const Viewpoint> SharedLight::scout_group(std::size_t group) const {
    const std::span<const Viewpoint> rest = std::span(scouts_).subspan(group * scouts_per_group);
    return rest.first(std::min(scouts_per_group, rest.size()));
}

GatherQuality SharedLight::gather_quality() const {
    const float whole = quality_.error * quality_.error;
    // A probe with few neighbours has to find small bright things by itself.
    const double first_rays = 256 * std::max(1.0, probes_per_group / total_weight_) * usual_error / quality_.error;
    return {std::sqrt(std::max(whole - audit_.noise - audit_.bias, least_gather_share * whole)), quality_.max_samples,
            darkest_lux_, static_cast<std::uint32_t>(std::clamp(first_rays, 32.0, 1e6))};
}

Stages SharedLight::solve() {
    co_yield place_blindly(rough_share * spot_budget_);
    co_yield start_solver();
    co_yield solver_->refine(2);
    co_yield choose_darkest();

    // Walks go far in a pale level, and leave more spots each.
    double walks = spot_budget_ / std::max(1.0, static_cast<double>(map_->spot_count()) / (rough_share * spot_budget_));
    constexpr double finer = 3;
    for (int attempt = 0; attempt < 4; ++attempt, walks *= finer) {
        co_yield place_by_light(walks);
        co_yield start_solver();
        co_yield refine();
        const double spots = finer * static_cast<double>(map_->spot_count());
        const bool is_good = audit_.noise + audit_.bias <= 2 * solve_share * quality_.error * quality_.error;
        if (is_good || spots > most_spots || spots * solver_->passes() / 2 > affordable_rays()) break;
    }
}

Stages SharedLight::prepare() {
    co_yield place_blindly(spot_budget_ / 4);
}

Stages SharedLight::relight(bool has_geometry_moved) {
    // An audit does not fit a frame, so the rounds are those that most levels come to, with the share that they leave.
    audit_ = {.noise = solve_share * quality_.error * quality_.error};
    if (has_geometry_moved) co_yield map_->make_cells(tracer_.geometry());
    co_yield start_solver();
    for (int round = 0; round < 6; ++round) co_yield solver_->refine(1);
    co_yield choose_darkest();
}

Stages SharedLight::make_map(std::vector<std::vector<Spot>>& spots) {
    if (solver_) earlier_rays_ += solver_->rays();
    solver_.reset();
    map_.reset();
    ++generation_;
    std::size_t count = 0;
    for (const std::vector<Spot>& some : spots) count += some.size();
    std::vector<Spot> all;
    all.reserve(count);
    for (std::vector<Spot>& some : spots) {
        all.insert(all.end(), some.begin(), some.end());
        some = std::vector<Spot>();
    }
    map_ = std::make_unique<CellMap>(std::move(all));
    co_yield map_->make_cells(tracer_.geometry());
}

Stages SharedLight::start_solver() {
    solver_ = std::make_unique<CellSolver>(tracer_, *map_, seed(cell_rays, 0));
    co_yield solver_->start();
}

Stages SharedLight::place_blindly(double walks) {
    std::vector<std::vector<Spot>> spots;
    co_yield list_stage(solve_stage, spots, scout_groups(), [this, walks](std::size_t group) {
        std::vector<Spot> found;
        for (const Viewpoint& from : scout_group(group)) {
            const auto count = static_cast<std::uint32_t>(std::ceil(walks * from.weight / total_weight_));
            scatter_spots(tracer_.geometry(),
                          {to_eigen(from.position), count, from.weight, seed(blind_walks, &from - scouts_.data())},
                          found);
        }
        return found;
    });
    co_yield make_map(spots);
}

Stages SharedLight::choose_darkest() {
    darkest_lux_ = quality_.darkest_lux.value_or(0);
    if (quality_.darkest_lux) co_return;
    constexpr std::size_t most_looks = 2048;
    const std::size_t looks = std::min(most_looks, scouts_.size());
    std::vector<float> lux;
    co_yield fill_stage(solve_stage, lux, looks, 2, [this, looks](std::size_t i) {
        const GatheredProbe probe = gather_alone(surfaces(), scouts_[i * scouts_.size() / looks].position,
                                                 {.error = 1, .max_rays = 32, .first_rays = 32}, seed(darkest_rays, i));
        return pi * sh_y0 * mean(to_eigen(probe.traced.sh.c[0]));
    });
    std::erase(lux, 0);
    darkest_lux_ = percentile(lux, bright_places) * darkest_share;
}

std::vector<Spot> SharedLight::scout(std::size_t group, double walks) const {
    const std::span<const Viewpoint> scouts = scout_group(group);
    const double extra = std::clamp(most_spots / spot_budget_, 1.0, most_extra_walks);
    std::vector<ProbeGather> probes;
    for (const Viewpoint& from : scouts) {
        const double rays = std::ceil(walks * from.weight / total_weight_);
        // As exact as its walks would make a probe in plain light, so that only one in difficult light goes on.
        const auto error = static_cast<float>(std::sqrt(2 / rays));
        probes.emplace_back(surfaces(), to_eigen(from.position),
                            GatherQuality{error, static_cast<std::uint32_t>(extra * rays), darkest_lux_,
                                          static_cast<std::uint32_t>(rays)},
                            seed(scout_rays, &from - scouts_.data()));
    }
    gather_together(probes);

    std::vector<Spot> found;
    for (std::size_t i = 0; i < scouts.size(); ++i) {
        const auto radiance = static_cast<float>(probes[i].radiance_scale());
        if (!std::isnormal(radiance)) continue;
        // One that needed many rays takes its light from few places, which need small cells.
        const std::uint32_t count = probes[i].result().traced.paths;
        const Walks from{to_eigen(scouts[i].position), count, scouts[i].weight / (pi * radiance),
                         seed(guided_walks, group * scouts_per_group + i)};
        scatter_spots(surfaces(), from, probes[i].make_guide(count, probes), radiance, found);
    }
    return found;
}

Stages SharedLight::place_by_light(double walks) {
    std::vector<std::vector<Spot>> spots;
    co_yield list_stage(solve_stage, spots, scout_groups(),
                        [this, walks](std::size_t group) { return scout(group, walks); });
    co_yield make_map(spots);
}

Stages SharedLight::audit() {
    co_yield solver_->measure_bias();
    std::vector<GatheredProbe> probes;
    const std::size_t count =
        std::min(scouts_.size(), std::max(auditors / 8, static_cast<std::size_t>(auditors * quality_.share)));
    co_yield fill_stage(solve_stage, probes, count, 1, [this, count](std::size_t i) {
        GatherQuality quality = gather_quality();
        quality.error = 2 * quality_.error;
        quality.max_rays = std::min(quality.max_rays, 16 * quality.first_rays);
        return gather_alone(surfaces(), scouts_[i * scouts_.size() / count].position, quality, seed(audit_rays, i));
    });
    audit_ = {};
    for (const GatheredProbe& probe : probes) {
        const float share = 1.0f / static_cast<float>(count);
        const float shortfall = std::max(1.0f, probe.traced.error / quality_.error);
        audit_.noise += share * probe.solve_noise;
        audit_.bias += share * probe.solve_bias;
        audit_.rays += share * std::min<float>(quality_.max_samples, probe.traced.paths * std::pow(shortfall, 1.5f));
    }
    audit_.noise = std::max(0.0f, audit_.noise);
    audit_.bias = std::max(0.0f, audit_.bias);
}

/// Up to half of what the receivers will cast, past which rays are better spent on them. A small bake may spend more,
/// since all of it is soon over.
double SharedLight::affordable_rays() const {
    return std::max(trifling_rays(), audit_.rays * total_weight_ / 2);
}

double SharedLight::trifling_rays() const {
    return 4e6 * quality_.share * std::pow(usual_error / quality_.error, 2) *
           std::min(1.0, quality_.max_samples / 65536.0);
}

Stages SharedLight::refine() {
    const float allowed = tolerance_ * solve_share * quality_.error * quality_.error;
    for (std::uint32_t passes = 2;;) {
        const bool is_first = solver_->passes() == 1;
        const float before = audit_.noise;
        co_yield solver_->refine(passes);
        co_yield audit();
        // One audit may miss the few places that hold most of the noise, so it is believed only so far.
        if (!is_first) audit_.noise = std::max(audit_.noise, before / 5);
        const std::uint32_t done = solver_->passes();
        const double wanted = std::ceil(done * std::clamp(audit_.noise / allowed - 1, 0.5f, 1.3f));
        const double affordable = affordable_rays() / static_cast<double>(map_->spot_count()) - done;
        // In one room all probes share one error, of which the halves are a single sample. So a small bake goes on.
        const bool is_cheap = static_cast<double>(map_->spot_count()) * done < trifling_rays() / 4;
        // Each round adds a pass at least, so `useful_passes` ends them whatever the estimates say.
        const bool is_noisy = audit_.noise > (is_cheap ? allowed / 100 : allowed);
        if (!(is_noisy && done < useful_passes && affordable >= done / 3.0)) break;
        passes = static_cast<std::uint32_t>(std::max(1.0, std::min(wanted, affordable)));
    }
}

}  // namespace libprobe::bake
