#include "edit/change_survey.hpp"

#include <deque>

#include "gather/training.hpp"

namespace libprobe::bake {
namespace {

/// A look is one stratified round of pairs of paths from one site. The spread of the looks tells the noise of their
/// mean. A site takes two in a row, whose product tells a change of its own, even if that of the others cancels it.
constexpr std::uint32_t paths_per_look = 6, first_looks = 4, looks_growth = 4;
constexpr float sure_deviations = 2;
/// A cluster that is still in doubt after this share of the rays that it would take is gathered again.
constexpr float share_of_stake = 0.25f, rays_per_pair = 16;
/// A few paths may all miss a change that those of the clusters around have met. So each tells this many of the
/// nearest.
constexpr std::size_t told_neighbours = 8;
/// Paths that bring less than this share of the light that was kept have missed its way in, and any change of it.
constexpr float least_light_seen = 0.5f;
/// Relative. Any change is infinitely large beside black, and sums must stay finite.
constexpr double total_change = 10;

/// What the pairs of paths from one cluster have found. All is relative to ClusterLight::scale.
struct ChangeTally {
    std::array<float, 12>
        sum{};  ///< Of the changes of the moments that rays bring, weighted so that their norm is the error.
    float squares = 0;
    float products = 0, squared_products = 0;
    float direct = 0;  ///< The RMS over the sites of the change that light samples bring.
    float old_rays = 0,
          old_direct = 0;  ///< The light from before: the sum over the looks, and the mean over the sites.
    std::uint32_t looks = 0;

    [[nodiscard]] float mean() const {
        return Eigen::Matrix<float, 12, 1>::Map(sum.data()).norm() / static_cast<float>(looks);
    }
    /// That, or the RMS over the sites if it stands out from its noise.
    [[nodiscard]] float indirect() const {
        const float count = static_cast<float>(looks) / 2, product = products / count;
        const float noise = std::sqrt(std::max(0.0f, squared_products / count - product * product) / (count - 1));
        return std::max(mean(), std::sqrt(std::max(0.0f, product - noise)));
    }
    [[nodiscard]] float mean_square() const { return squares / static_cast<float>(looks); }
    /// Of the looks about their mean, summed.
    [[nodiscard]] float spread() const { return std::max(0.0f, squares - static_cast<float>(looks) * mean() * mean()); }
};

/// Gathers at the sites of one cluster, before and after.
class PairedGather {
public:
    PairedGather(const LightChange& change, const SurveyRule& rule, const ClusterLight& light)
        : rule_(rule),
          old_sources_(change.before().sources),
          new_sources_(change.after().sources),
          scale_(std::max<double>(light.scale, std::numeric_limits<float>::min())) {
        const std::array<Color, 3> lux{Color::Constant(light.scale), Color::Constant(light.scale),
                                       Color::Constant(light.scale)};
        const auto add = [&](const LitLevel& level) {
            gathers_.emplace_back(level, ErrorScale{level.sources}, 0.0f).expect(lux);
        };
        if (const std::optional<LitLevel> both = change.both()) {
            add(*both);
        } else {
            add(change.before()), add(change.after());
        }
    }

    void compare_direct_light(std::span<const ClusterSite> sites, std::uint64_t seed, ChangeTally& tally) {
        if (std::ranges::none_of(gathers_, [&](const Gather& gather) { return gather.has_lights(rule_.lights); }))
            return;
        double squares = 0;
        for (std::size_t i = 0; i < sites.size(); ++i) {
            const Moments first = difference(sites[i], {from_lights, Gather::light_sequences, mix_seed(seed, i)});
            tally.old_direct += old_light() / static_cast<float>(sites.size());
            // One sample stands for all lamps, and so overstates the change of one. Its product with others does not.
            squares += first.norm() < rule_.tolerance / 2
                           ? first.squaredNorm()
                           : first
                                 .cwiseProduct(difference(
                                     sites[i], {from_lights, 4 * Gather::light_sequences, mix_seed(~seed, i)}))
                                 .sum();
        }
        tally.direct = static_cast<float>(std::sqrt(std::max(0.0, squares) / static_cast<double>(sites.size())));
    }

    void look(std::span<const ClusterSite> sites, std::uint32_t looks, std::uint64_t seed, ChangeTally& tally) {
        // The spot that a narrow beam lights is too small to be met by chance, where it was and where it is.
        const Origin middle = origin_of(sites[sites.size() / 2]);
        std::vector<GuideSample> training;
        for (std::uint64_t i = 0; Gather & gather : gathers_)
            std::ranges::copy(try_bright_patches(gather, middle, 1, mix_seed(~seed, i++)),
                              std::back_inserter(training));
        const bool is_guided = !training.empty();
        RunGuide guides(std::move(training));
        std::vector<Origin> origins(is_guided ? sites.size() : 0);
        std::ranges::transform(sites.first(origins.size()), origins.begin(), origin_of);
        const DirectionGuide* guide = is_guided ? &guides.start_run(origins, RunGuide::rays_per_run) : nullptr;

        for (std::array<Moments, 2> found; tally.looks < looks;) {
            // The golden ratio spreads any number of looks over the sites.
            const auto share = static_cast<std::uint32_t>(rule_.seed + std::uint64_t{0x9e3779b9} * (tally.looks / 2));
            for (Moments& change : found) {
                change = difference(sites[share * sites.size() >> 32],
                                    {from_rays, paths_per_look, mix_seed(seed, ++tally.looks), guide});
                Eigen::Matrix<float, 4, 3>::Map(tally.sum.data()) += change.cast<float>();
                tally.squares += static_cast<float>(change.squaredNorm());
                tally.old_rays += old_light();
            }
            const auto product = static_cast<float>(found[0].cwiseProduct(found[1]).sum());
            tally.products += product, tally.squared_products += product * product;
        }
    }

private:
    static Origin origin_of(const ClusterSite& site) { return {to_eigen(site.position), to_eigen(site.normal)}; }

    Moments difference(const ClusterSite& site, const Round& round) {
        const Origin origin = origin_of(site);
        Moments change = Moments::Zero();
        for (Gather& gather : gathers_) gather.run({{&origin, 1}, rule_.basis, rule_.lights}, round);
        const std::uint32_t first_new = gathers_.back().context.level.sources - new_sources_;
        for (std::uint32_t source = 0; source < new_sources_; ++source)
            change += gathers_.back().result(first_new + source).mean - gathers_.front().result(source).mean;
        change.bottomRows<3>() *= std::sqrt(rule_.basis->direction_weight);
        return change / std::max(std::sqrt(3.0) * scale_, change.norm() / total_change);
    }

    /// Of the last round.
    [[nodiscard]] float old_light() const {
        double lux = 0;
        for (std::uint32_t source = 0; source < old_sources_; ++source)
            lux += mean(gathers_.front().result(source).lux());
        return static_cast<float>(std::min(1e9, lux / scale_));
    }

    const SurveyRule& rule_;
    std::uint32_t old_sources_, new_sources_;
    std::deque<Gather> gathers_;  ///< Before and after, or one for both.
    double scale_;
};

/// Takes more looks from each cluster for as long as it is in doubt on which side of the tolerance it is.
class ChangeSurvey {
public:
    ChangeSurvey(const SiteClusters& clusters, std::span<ClusterLight> lights, const SurfaceChange& level,
                 const LightChange& change, const SurveyRule& rule)
        : clusters_(clusters), lights_(lights), level_(level), change_(change), rule_(rule), states_(lights.size()) {
        for (std::uint32_t i = 0; i < lights.size(); ++i) {
            if (clusters[i].sites > 0 && lights[i].target < infinity &&
                lights[i].drift <= rule.given_up * lights[i].slack)
                surveyed_.push_back(i);
        }
    }

    Stages stages() {
        // Each round takes looks up to a limit, or finds a cluster blind, so they end.
        for (std::vector<std::uint32_t> busy = surveyed_; !busy.empty();) {
            co_yield take_looks(busy);
            do {
                co_yield tell_neighbours();
            } while (find_blind());
            busy.clear();
            std::ranges::copy_if(surveyed_, std::back_inserter(busy), [&](std::uint32_t i) { return needs_looks(i); });
        }
        for (const std::uint32_t i : surveyed_) lights_[i].drift += change_of(i);
    }

private:
    struct Neighbour {
        std::uint32_t cluster, is_in_sight;
    };

    struct State {
        ChangeTally tally;
        std::vector<Neighbour> neighbours;  ///< Empty until it has something to tell them.
        float told_square = 0;              ///< The mean square of a look, among the neighbours in sight.
        bool is_beside_stale = false, is_blind = false;
    };

    [[nodiscard]] Stage take_looks(std::span<const std::uint32_t> busy) {
        const auto run = [this, busy](std::size_t task) {
            const std::uint32_t i = busy[task];
            ChangeTally tally = states_[i].tally;
            const std::uint64_t seed = mix_seed(mix_seed(rule_.seed, i), tally.looks);
            PairedGather gather(change_, rule_, lights_[i]);
            if (tally.looks == 0) gather.compare_direct_light(clusters_.sites_of(i), mix_seed(seed, 0), tally);
            gather.look(clusters_.sites_of(i), std::clamp(looks_growth * tally.looks, first_looks, most_looks(i)), seed,
                        tally);
            return to_bytes(tally);
        };
        return {compare_stage, busy.size(), run, [this, busy](std::size_t task, std::span<const std::byte> result) {
                    states_[busy[task]].tally = from_bytes<ChangeTally>(result);
                }};
    }

    [[nodiscard]] std::vector<Neighbour> nearest_to(std::uint32_t cluster) const {
        const Vec3& anchor = clusters_[cluster].anchor;
        std::vector<std::uint32_t> nearest(std::min(surveyed_.size(), told_neighbours + 1));
        const auto distance = [&](std::uint32_t i) {
            return std::pair(dot(clusters_[i].anchor - anchor, clusters_[i].anchor - anchor), i);
        };
        std::ranges::partial_sort_copy(surveyed_, nearest, {}, distance, distance);
        std::vector<Neighbour> found;
        found.reserve(nearest.size());
        for (const std::uint32_t i : nearest)
            found.push_back({i, sees_anchor(*level_.after.geometry, to_eigen(anchor), clusters_[i].anchor) ? 1U : 0U});
        return found;
    }

    Stages tell_neighbours() {
        std::vector<std::uint32_t> stirred;
        std::ranges::copy_if(surveyed_, std::back_inserter(stirred), [&](std::uint32_t i) {
            return states_[i].neighbours.empty() &&
                   (is_stale(i) || states_[i].tally.mean_square() > rule_.tolerance * rule_.tolerance);
        });
        std::vector<std::vector<Neighbour>> lists;
        const auto nearest = [&](std::size_t k) { return nearest_to(stirred[k]); };
        co_yield list_stage(compare_stage, lists, stirred.size(), nearest);
        for (std::size_t k = 0; k < stirred.size(); ++k) states_[stirred[k]].neighbours = std::move(lists[k]);

        std::vector<float> squares(states_.size());
        std::vector<bool> is_beside_stale(states_.size());
        for (const std::uint32_t i : surveyed_) {
            for (const auto& [other, is_in_sight] : states_[i].neighbours) {
                if (other == i) continue;
                if (is_in_sight != 0)
                    squares[other] += std::min(1.0f, states_[i].tally.mean_square()) / told_neighbours;
                if (is_stale(i)) is_beside_stale[other] = true;
            }
        }
        for (const std::uint32_t i : surveyed_)
            states_[i].told_square = squares[i], states_[i].is_beside_stale = is_beside_stale[i];
    }

    /// Light that comes by a way too narrow for the paths comes from a place nearby, and changes with that.
    [[nodiscard]] bool may_be_blind(std::uint32_t i) const {
        const ChangeTally& tally = states_[i].tally;
        const float seen = tally.old_direct + tally.old_rays / static_cast<float>(tally.looks);
        return states_[i].is_beside_stale &&
               (seen / least_light_seen + rule_.tolerance) * lights_[i].scale < lights_[i].lux;
    }

    /// Returns whether there are any more.
    bool find_blind() {
        bool has_found = false;
        for (const std::uint32_t i : surveyed_) {
            if (states_[i].tally.looks == most_looks(i) && !is_stale(i) && may_be_blind(i))
                has_found = states_[i].is_blind = true;
        }
        return has_found;
    }

    [[nodiscard]] std::uint32_t most_looks(std::uint32_t i) const {
        const float looks = share_of_stake * rule_.rays_at_stake(i) / (rays_per_pair * paths_per_look);
        return std::max(looks_growth * first_looks, static_cast<std::uint32_t>(looks) / 2 * 2);
    }

    /// The standard deviation of the mean of the looks. What the neighbours have told counts as the first few do.
    [[nodiscard]] float noise_of(std::uint32_t i) const {
        const auto looks = static_cast<float>(states_[i].tally.looks);
        const float own = states_[i].tally.spread() / (looks - 1);
        const float pooled =
            (states_[i].tally.spread() + first_looks * states_[i].told_square) / (looks - 1 + first_looks);
        return std::sqrt(std::max(own, pooled) / looks);
    }

    /// A change that the noise could hide is taken to be there.
    [[nodiscard]] float change_of(std::uint32_t i) const {
        return states_[i].is_blind ? 1 : states_[i].tally.direct + std::max(states_[i].tally.indirect(), noise_of(i));
    }

    [[nodiscard]] bool is_stale(std::uint32_t i) const {
        const ChangeTally& tally = states_[i].tally;
        return states_[i].is_blind ||
               lights_[i].drift + tally.direct + tally.indirect() > rule_.tolerance * lights_[i].slack;
    }

    [[nodiscard]] bool needs_looks(std::uint32_t i) const {
        const ChangeTally& tally = states_[i].tally;
        const float left = rule_.tolerance * lights_[i].slack - lights_[i].drift - tally.direct;
        const float doubt = sure_deviations * noise_of(i);
        if (tally.looks == most_looks(i) || left < 0 || tally.indirect() - doubt > left) return false;
        // A small thing that is painted anew tints only the few sites beside it.
        const bool is_beside_paint =
            level_.repainted.intersects(grown(to_eigen(clusters_[i].bounds), clusters_[i].reach));
        return tally.indirect() + doubt > left || may_be_blind(i) || is_beside_paint;
    }

    const SiteClusters& clusters_;
    std::span<ClusterLight> lights_;
    const SurfaceChange& level_;
    const LightChange& change_;
    const SurveyRule& rule_;
    std::vector<State> states_;  ///< For each cluster.
    std::vector<std::uint32_t> surveyed_;
};

}  // namespace

Stages survey_change(const SiteClusters& clusters, std::span<ClusterLight> lights, const SurfaceChange& level,
                     const LightChange& change, SurveyRule rule) {
    if (change.is_unknown()) {
        for (ClusterLight& light : lights) light.drift += total_change;
    } else if (!change.is_none()) {
        ChangeSurvey survey(clusters, lights, level, change, rule);
        co_yield survey.stages();
    }
}

float allowed_drift(const SiteClusters& clusters, std::span<const ClusterLight> lights, float tolerance) {
    const float rms_tolerance = rms_drift_share * tolerance;
    for (const float share : {1.0f, 0.75f}) {
        double excess = 0;
        for (std::size_t i = 0; i < lights.size(); ++i) {
            const float drift = lights[i].drift / lights[i].slack, left = drift > share * tolerance ? 0 : drift;
            if (lights[i].lux > 0) excess += clusters[i].sites * (left * left - rms_tolerance * rms_tolerance);
        }
        if (excess <= 0) return share * tolerance;
    }
    return rms_tolerance;
}

}  // namespace libprobe::bake
