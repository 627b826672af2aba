#include "solve/cache_solve.hpp"

#include "gather/grouping.hpp"
#include "solve/walks.hpp"

namespace libprobe::bake {
namespace {

enum SeedUse : std::uint64_t {
    walker_choice,
    blind_walks,
    walker_rays,
    guided_walks,
    cell_rays,
    darkest_rays,
    validation_rays,
    pilot_rays
};

/// The error that the counts below are given for.
constexpr double usual_error = 0.03;
/// Times the root of the number of viewpoints, since more of them share each surface.
constexpr double samples_per_root = 6000;
/// The most bounds the solve's memory at about 300 MB.
constexpr double fewest_samples = 2e4, most_samples = 4e6;
constexpr double rough_share = 0.1;  ///< Of the surface samples.
constexpr double walks_per_walker = 128;
constexpr std::size_t walkers_per_group = 16, validation_probes = 256;
/// A viewpoint in difficult light may send this many times the walks of others.
constexpr double most_extra_walks = 8;
/// What the easiest solves take for each surface sample, with its walk.
constexpr double least_rays_per_sample = 30;

/// Of the squared error, for each of noise and bias. Time is least near this share on every level measured.
constexpr float solve_share = 0.25f;
/// The probes' own rays keep this much of it whatever the cache's part. Where that is large, it is so in the same few
/// places where rays are dearest, and could not be made up for.
constexpr float least_gather_share = 0.7f;
/// Past this, the noise of a cell is mostly that of where its samples happen to lie, which more rays do not lessen.
constexpr std::uint32_t useful_passes = 32;
/// In a small white hollow, the links may by chance pass on far more light than the surfaces do, and each correction
/// then overshoots further than the last. A solve that is this far off is made again from other samples, at any cost.
constexpr float diverged_error = 0.5f;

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

}  // namespace

CacheSolve::CacheSolve(const LitLevel& level, std::span<const Viewpoint> viewpoints, const SolveQuality& quality)
    : level_(level), quality_(quality), scale_{level.sources, {}, quality.day_sky} {
    double tolerated = 0;
    for (const Viewpoint& viewpoint : viewpoints) {
        total_weight_ += viewpoint.weight, tolerated += viewpoint.weight * viewpoint.tolerance;
        least_rays_ += viewpoint.least_rays;
        has_only_probes_ &= viewpoint.is_probe != 0;
    }
    tolerance_ = static_cast<float>(tolerated / total_weight_);
    // A few viewpoints need as fine a cache around them as many do.
    constexpr double fewest_counted = 256;
    sample_budget_ = std::clamp(samples_per_root * quality.share *
                                    std::sqrt(std::max(fewest_counted, total_weight_ / quality.share)) *
                                    std::pow(usual_error / quality.probe.error, 1.5),
                                fewest_samples, most_samples / 2);
    const std::vector<Viewpoint> walkers =
        sample_viewpoints(viewpoints, total_weight_, sample_budget_ / walks_per_walker, seed(walker_choice, 0));
    std::vector<Vec3> positions(walkers.size());
    std::ranges::transform(walkers, positions.begin(), &Viewpoint::position);
    for (const std::uint32_t i : group_nearby(positions, walkers_per_group)) walkers_.push_back(walkers[i]);
    set_darkest({});
}

std::size_t CacheSolve::walker_groups() const {
    return (walkers_.size() + walkers_per_group - 1) / walkers_per_group;
}

std::span<const Viewpoint> CacheSolve::walker_group(std::size_t group) const {
    const std::span<const Viewpoint> rest = std::span(walkers_).subspan(group * walkers_per_group);
    return rest.first(std::min(walkers_per_group, rest.size()));
}

Quality CacheSolve::gather_quality() const {
    const float whole = quality_.probe.error * quality_.probe.error;
    return {std::sqrt(std::max(whole - validation_.noise - validation_.bias, least_gather_share * whole)),
            quality_.probe.max_samples};
}

Stage CacheSolve::look(std::vector<Look>& looks, std::size_t count, std::size_t batch, Quality quality,
                       std::uint64_t use) const {
    count = std::min(count, walkers_.size());
    return fill_stage(solve_stage, looks, count, batch, [this, count, quality, use](std::size_t i) {
        ProbeGather gather(level(), scale_);
        gather.run(to_eigen(walkers_[(2 * i + 1) * walkers_.size() / (2 * count)].position), quality, seed(use, i));
        Look found{.rays_needed = static_cast<float>(gather.rays_needed(quality_.probe))};
        for (std::uint32_t source = 0; source < level_.sources; ++source) {
            const TracedProbe probe = gather.result(source);
            found.lux[source] = mean(mean_irradiance(probe.sh));
            found.noise[source] = probe.cache_noise, found.bias[source] = probe.cache_bias;
        }
        return found;
    });
}

Stages CacheSolve::solve() {
    // No probe takes fewer rays than this with whole paths, so more probes than that need no trial.
    constexpr double fewest_path_rays = 500;
    if (const double solve_rays = least_rays_per_sample * sample_budget_;
        has_only_probes_ && total_weight_ * fewest_path_rays < solve_rays) {
        std::vector<Look> pilots;
        constexpr std::uint32_t pilot_paths = 512;
        co_yield look(pilots, static_cast<std::size_t>(std::clamp(total_weight_ / 4, 1.0, 32.0)), 1,
                      {quality_.probe.error, std::min(pilot_paths, quality_.probe.max_samples)}, pilot_rays);
        double rays = 0;
        for (const Look& pilot : pilots) rays += pilot.rays_needed * total_weight_ / static_cast<double>(pilots.size());
        set_darkest(pilots);
        if (rays < solve_rays) co_return;
    }

    co_yield place_blindly(rough_share * sample_budget_);
    co_yield start_solver();
    co_yield solver_->refine(2);
    co_yield choose_darkest();

    // Walks go far in a pale level, and leave more samples each.
    double walks =
        sample_budget_ / std::max(1.0, static_cast<double>(map_->sample_count()) / (rough_share * sample_budget_));
    constexpr double finer = 3;
    for (int attempt = 0; attempt < 4; ++attempt) {
        co_yield place_by_light(walks);
        co_yield start_solver();
        co_yield refine();
        const double samples = finer * static_cast<double>(map_->sample_count());
        const bool is_good = error() * error() <= 2 * solve_share * quality_.probe.error * quality_.probe.error;
        if (is_good) break;
        if (samples <= most_samples && samples * solver_->passes() <= affordable_rays()) {
            walks *= finer;
        } else if (error() < diverged_error) {
            break;
        }
    }
}

Stages CacheSolve::prepare() {
    co_yield place_blindly(sample_budget_ / 4);
}

Stages CacheSolve::relight(bool has_geometry_moved) {
    // Validation does not fit a frame, so the rounds are those that most levels come to, with the share that they
    // leave.
    validation_ = {.noise = solve_share * quality_.probe.error * quality_.probe.error};
    if (has_geometry_moved) co_yield map_->make_cells(level_.geometry());
    co_yield start_solver();
    for (int round = 0; round < 6; ++round) co_yield solver_->refine(1);
    co_yield choose_darkest();
    co_yield solver_->measure_errors(false);
}

Stages CacheSolve::make_map(std::vector<std::vector<SurfaceSample>>& samples) {
    if (solver_) earlier_rays_ += solver_->rays();
    solver_.reset();
    map_.reset();
    ++generation_;
    std::size_t count = 0;
    for (const std::vector<SurfaceSample>& some : samples) count += some.size();
    std::vector<SurfaceSample> all;
    all.reserve(count);
    for (std::vector<SurfaceSample>& some : samples)
        std::ranges::copy(std::exchange(some, {}), std::back_inserter(all));
    map_ = std::make_unique<CellMap>(std::move(all));
    co_yield map_->make_cells(level_.geometry());
}

Stages CacheSolve::start_solver() {
    solver_ = std::make_unique<CellSolver>(level_, *map_, seed(cell_rays, 0));
    co_yield solver_->start();
}

Stages CacheSolve::place_blindly(double walks) {
    std::vector<std::vector<SurfaceSample>> samples;
    co_yield list_stage(solve_stage, samples, walker_groups(), [this, walks](std::size_t group) {
        std::vector<SurfaceSample> found;
        for (const Viewpoint& from : walker_group(group)) {
            const auto count = static_cast<std::uint32_t>(std::ceil(walks * from.weight / total_weight_));
            scatter_samples(level_.geometry(),
                            {to_eigen(from.position), count, from.weight, seed(blind_walks, &from - walkers_.data())},
                            found);
        }
        return found;
    });
    co_yield make_map(samples);
}

Stages CacheSolve::choose_darkest() {
    if (std::ranges::all_of(std::span(quality_.darkest_lux).first(level_.sources),
                            [](const auto& lux) { return lux.has_value(); }))
        co_return;
    constexpr std::size_t most_looks = 2048;
    std::vector<Look> looks;
    set_darkest({});
    co_yield look(looks, most_looks, 2, {.error = 1, .max_samples = 32}, darkest_rays);
    set_darkest(looks);
}

void CacheSolve::set_darkest(std::span<const Look> looks) {
    for (std::uint32_t source = 0; source < level_.sources; ++source) {
        std::vector<float> lux;
        for (const Look& look : looks) {
            if (look.lux[source] != 0) lux.push_back(look.lux[source]);
        }
        scale_.darkest_lux[source] =
            quality_.darkest_lux[source].value_or(percentile(lux, bright_places) * darkest_share);
    }
}

std::vector<SurfaceSample> CacheSolve::walk_by_light(std::size_t group, double walks) const {
    const double extra = std::clamp(most_samples / sample_budget_, 1.0, most_extra_walks);
    ProbeGather gather(level(), scale_);
    std::vector<SurfaceSample> found;
    for (const Viewpoint& from : walker_group(group)) {
        const auto index = static_cast<std::uint64_t>(&from - walkers_.data());
        const double rays = std::ceil(walks * from.weight / total_weight_);
        // As exact as its walks would make a probe in plain light, so that only one in difficult light goes on.
        gather.run(to_eigen(from.position),
                   {static_cast<float>(std::sqrt(2 / rays)), static_cast<std::uint32_t>(extra * rays)},
                   seed(walker_rays, index));
        std::vector<float> radiances(level_.sources);
        float radiance = 0;
        for (std::uint32_t source = 0; source < level_.sources; ++source)
            radiance += radiances[source] = gather.radiance_scale(source);
        if (!std::isnormal(radiance)) continue;
        // One that needed many rays takes its light from few places, which need small cells.
        const auto count = std::max(gather.result().paths, static_cast<std::uint32_t>(rays));
        scatter_samples(level(),
                        {to_eigen(from.position), count, from.weight / (pi * radiance), seed(guided_walks, index)},
                        gather.guide(count), radiances, found);
    }
    return found;
}

Stages CacheSolve::place_by_light(double walks) {
    std::vector<std::vector<SurfaceSample>> samples;
    co_yield list_stage(solve_stage, samples, walker_groups(),
                        [this, walks](std::size_t group) { return walk_by_light(group, walks); });
    co_yield make_map(samples);
}

Stages CacheSolve::validate() {
    co_yield solver_->measure_errors(true);
    // They need not be exact, since the cache's error is measured free of their noise.
    const float error = 2 * quality_.probe.error;
    constexpr double most_rays_by_error = 240;
    std::vector<Look> looks;
    co_yield look(
        looks, std::max(validation_probes / 8, static_cast<std::size_t>(validation_probes * quality_.share)), 1,
        {error, static_cast<std::uint32_t>(std::min<double>(quality_.probe.max_samples, most_rays_by_error / error))},
        validation_rays);
    const auto mean_of = [&](const auto& value) {
        double sum = 0;
        for (const Look& look : looks) sum += value(look);
        return static_cast<float>(std::max(0.0, sum / static_cast<double>(looks.size())));
    };
    const auto pooled = [&](BySource<float> Look::*part) {
        return static_cast<float>(scale_.pooled(
            [&](std::uint32_t source) { return mean_of([&](const Look& look) { return (look.*part)[source]; }); }));
    };
    validation_ = {pooled(&Look::noise), pooled(&Look::bias),
                   mean_of([](const Look& look) { return look.rays_needed; })};
}

/// Up to a third of what the receivers will cast, past which rays are better spent on them. A small bake may spend
/// more, since all of it is soon over.
double CacheSolve::affordable_rays() const {
    return std::max(trifling_rays(), std::max(least_rays_, validation_.rays * total_weight_) / 3);
}

double CacheSolve::trifling_rays() const {
    return 4e6 * quality_.share * std::pow(usual_error / quality_.probe.error, 2) *
           std::min(1.0, quality_.probe.max_samples / 65536.0);
}

Stages CacheSolve::refine() {
    const float allowed = tolerance_ * solve_share * quality_.probe.error * quality_.probe.error;
    for (std::uint32_t passes = 2;;) {
        const bool is_first = solver_->passes() == 1;
        const float before = validation_.noise;
        co_yield solver_->refine(passes);
        co_yield validate();
        // One validation may miss the few places that hold most of the noise, so it is believed only so far.
        if (!is_first) validation_.noise = std::max(validation_.noise, before / 5);
        const std::uint32_t done = solver_->passes();
        const double wanted = std::ceil(done * std::clamp(validation_.noise / allowed - 1, 0.5f, 1.3f));
        const double affordable = affordable_rays() / static_cast<double>(map_->sample_count()) - done;
        // In one room all probes share one error, of which the halves are a single sample. So a small bake goes on.
        const bool is_cheap = static_cast<double>(map_->sample_count()) * done < trifling_rays() / 2;
        // Each round adds a pass at least, so `useful_passes` ends them whatever the estimates say.
        const bool is_noisy = validation_.noise > (is_cheap ? allowed / 100 : allowed);
        if (!(is_noisy && done < useful_passes && affordable >= done / 3.0)) break;
        passes = static_cast<std::uint32_t>(std::max(1.0, std::min(wanted, affordable)));
    }
}

}  // namespace libprobe::bake
