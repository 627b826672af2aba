#include "bricks/refinement.hpp"

#include <map>

#include "bricks/block_error.hpp"
#include "bricks/validation.hpp"
#include "core/file_format.hpp"

namespace libprobe::bake {
namespace {

/// For sizing a round: a brick's bytes, and its rays as a number of validation probes, with those that it brings.
constexpr double usual_brick_bytes = 700, usual_validation_probes = 200;
/// For the forecast: those that fit the leak guard of a brick, which `max_rays` does not count.
constexpr double usual_guard_rays = 15'000;
constexpr std::size_t most_bricks_per_round = 4096;
/// Shares of the budget. Past the smallest, a round takes only blocks whose priority is within a factor of the first's.
constexpr double smallest_round = 1.0 / 96, largest_round = 1.0 / 32;
constexpr float urgency_span = 8;

/// This share of the budgets takes a few seconds, and is spent however right the level is. Every block that is off then
/// gets its brick, and those that pass are validated again, so many times in all.
constexpr double cheap_share = 1.0 / 32;
constexpr int most_validations = 4;

/// Standard deviations of noise, by which a block must be off. While every such block gets a brick, one that is made
/// for noise alone brings eight more chances of another, so that must be rarer than one in eight. Later only the most
/// urgent do, and then it is worse to overlook a block whose light is so difficult that its validation is rough.
constexpr float surely = 2, probably = 0.5f;

/// The median errors at standing height that are right, times `adaptive.error`. They leave room for those of the cache
/// and of the encoding, which are larger among walls, where most light has bounced and has many colours.
constexpr float median_in_the_open = 0.75f, median_among_walls = 0.65f;

/// However small an edit, it may take this share of the rays, since what it has changed may be the level's hardest
/// place.
constexpr float least_stale_share = 1.0f / 16;

/// A place for a brick.
struct Block {
    BrickKey key;
    BlockError found;
    std::vector<ValidationProbe> probes;
    double cost = 1;  ///< What its brick is likely to take of the scarcer budget.
    bool is_enclosed = false, is_surely_off = false, is_plainly_wrong = false;

    [[nodiscard]] double priority() const { return found.gain / cost; }
};

/// As if it were packed, whatever the encoding, so that a bake in floats has the same bricks to compare with.
std::uint64_t packed_size(const Volume& grid) {
    const std::uint64_t floats = write_probe_file({{std::make_shared<Volume>(grid)}}).size();
    const std::size_t saved = sizeof(std::uint32_t) * (Layer::probe_stride(false, grid.light.has_band2) -
                                                       Layer::probe_stride(true, grid.light.has_band2));
    return floats - grid.light.size() * saved + directory_overhead;
}

/// Decides which blocks get a brick, and when to stop.
class Refinement {
public:
    Refinement(const LightPass& pass, std::size_t volume, std::span<const Volume> grids, std::size_t most_floats,
               KeptBricks* kept)
        : pass_(pass),
          kept_(kept != nullptr && kept->is_known() ? kept : nullptr),
          whole_rays_(kept != nullptr ? &kept->whole_rays : nullptr),
          plan_(pass.bake.plan.volumes[volume].bricks.value()),
          space_(pass.bake.world.space().at_scale_of(grids[0].layout.grid)),
          seed_(bricks_seed(pass.bake.settings, volume)),
          max_rays_(static_cast<std::uint64_t>(static_cast<double>(part_of(plan_.max_rays)) *
                                               (kept_ != nullptr ? std::max(least_stale_share, pass.stale_share) : 1))),
          maker_(pass, volume, grids,
                 part_of(std::min(plan_.most_brick_bytes,
                                  plan_.limits.max_bytes - std::min(plan_.limits.max_bytes, packed_size(grids[0]))),
                         directory_overhead),
                 most_floats, kept),
          validator_(pass, plan_, grids, maker_, kept_ != nullptr ? &kept_->reach().changed : nullptr),
          report_{.volume = volume} {}

    std::vector<Refined> run() && {
        if (plan_.top_level < 0) return std::move(maker_).finish(report_);
        std::vector<Block> parents = top_blocks();
        if (kept_ != nullptr) {
            made_ = maker_.restore();
            for (const BrickKey& key : made_) {
                if (key.level > 0) parents.push_back({key});
            }
            std::erase_if(parents, [&](const Block& block) { return !has_changed(block.key); });
            report_.rays = rays();
            if (parents.empty() || pass_.bake.rebake->is_rough())
                return std::move(maker_).finish(kept_->joined(report_, 0));
        }
        const bool is_whole = kept_ == nullptr || pass_.stale_share > 0.5f;
        if (is_whole) start_measuring();
        examine(parents);
        if (!is_whole)
            rays_of_part_ = rays() + static_cast<std::uint64_t>(pass_.stale_share * static_cast<double>(*whole_rays_));
        make_pending();
        for (int validation = 1; validation < most_validations && is_cheap() && !is_full_; ++validation) {
            validate_again(validation);
            make_pending();
        }
        for (const Block& block : needed_blocks()) {
            if (block.is_surely_off) leave(block, is_full_ ? left_by_bytes_ : left_by_rays_);
        }
        report_.rays = rays();
        if (is_whole && whole_rays_ != nullptr) *whole_rays_ = rays();
        if (standing_) report_.enclosed_error = standing_->error(true), report_.open_error = standing_->error(false);
        report_.left_by_max_rays = left_by_rays_.shortfall;
        report_.left_by_max_bytes = left_by_bytes_.shortfall;
        report_.left_by_min_spacing = left_by_spacing_.shortfall;
        return std::move(maker_).finish(kept_ != nullptr ? kept_->joined(report_, pass_.stale_share) : report_);
    }

private:
    struct Progress {
        double rays, bricks;          ///< Shares of the two budgets.
        std::array<float, 2> errors;  ///< At standing height: on open ground, and in enclosed places.
    };

    struct Left {
        Shortfall shortfall;
        float gain = -1;
    };

    /// What the pass may take of a budget, of which `overhead` is spent once for all passes.
    [[nodiscard]] std::uint64_t part_of(std::uint64_t budget, std::uint64_t overhead = 0) const {
        if (pass_.share >= 1) return budget;
        return std::min(budget, overhead + static_cast<std::uint64_t>(static_cast<double>(budget) * pass_.share));
    }

    static void leave(const Block& block, Left& left) {
        ++left.shortfall.blocks;
        if (block.found.gain > left.gain)
            left = {{left.shortfall.blocks, block.found.error, block.found.worst}, block.found.gain};
    }

    [[nodiscard]] std::uint64_t rays() const { return maker_.rays() + validation_rays_; }
    [[nodiscard]] double bricks_that_fit() const { return static_cast<double>(maker_.max_bytes()) / usual_brick_bytes; }
    [[nodiscard]] double bricks() const { return static_cast<double>(maker_.store(0).bricks().size()); }

    [[nodiscard]] bool has_brick(const BrickKey& key) const { return maker_.store(0).bricks().contains(key); }

    [[nodiscard]] bool is_cheap() const {
        return static_cast<double>(rays()) < cheap_share * static_cast<double>(max_rays_) &&
               bricks() < bricks_that_fit() / 4;
    }

    /// Whether the enclosed places, or the open ones, have little to gain from more bricks. `pending` is sorted.
    [[nodiscard]] bool is_right(bool enclosed, std::span<const BrickKey> pending) const {
        const StandingError& standing = standing_.value();
        if (standing.mendable_error(enclosed, pending) <= plan_.mendable_error()) return true;
        if (standing.median_error(enclosed) > (enclosed ? median_among_walls : median_in_the_open) * plan_.limits.error)
            return false;
        return standing.error(enclosed) <= plan_.limits.error || has_stalled(enclosed, &Progress::rays) ||
               has_stalled(enclosed, &Progress::bricks);
    }

    /// Whether spending twice as much has not taken a tenth off the error, so that the rest lies in nooks which no
    /// spacing resolves. Early on that is chance, since the bricks so far hold few of the validation probes.
    [[nodiscard]] bool has_stalled(bool enclosed, double Progress::*spent) const {
        const Progress& now = history_.back();
        const auto half = std::ranges::upper_bound(history_, now.*spent / 2, {}, spent);
        return now.*spent >= 0.25 && half != history_.begin() &&
               now.errors[enclosed] > 0.9f * std::prev(half)->errors[enclosed];
    }

    /// Moves to the front of those that are pending, and returns, the blocks without which the level is not yet right.
    [[nodiscard]] std::span<Block> needed_blocks() {
        if (standing_) {
            history_.push_back({static_cast<double>(rays()) / (static_cast<double>(max_rays_) + 1),
                                bricks() / (bricks_that_fit() + 1),
                                {standing_->error(false), standing_->error(true)}});
        }
        if (is_cheap())
            return {pending_.begin(), std::ranges::stable_partition(pending_, &Block::is_surely_off).begin()};
        // The error at standing height is that of a whole level. A part gets its share of the rays that made that
        // right.
        if (!standing_) {
            const auto is_needed = rays() < rays_of_part_ ? &Block::is_surely_off : &Block::is_plainly_wrong;
            return {pending_.begin(), std::ranges::stable_partition(pending_, is_needed).begin()};
        }
        std::vector<BrickKey> keys(pending_.size());
        std::ranges::transform(pending_, keys.begin(), &Block::key);
        std::ranges::sort(keys, std::less());
        const auto is_off = [&](bool enclosed) { return !is_right(enclosed, keys); };
        const std::array off{is_off(false), is_off(true)};
        // Then the level is right where things mostly stand. An eighth as many rays again go to the worst of the rest.
        if (off[0] || off[1])
            rays_when_right_ = 0;
        else if (rays_when_right_ == 0)
            rays_when_right_ = rays();
        const bool has_spare_rays = rays_when_right_ == 0 || rays() < rays_when_right_ + rays_when_right_ / 8;
        const auto spare = std::ranges::stable_partition(pending_, [&](const Block& block) {
            return off[block.is_enclosed] || (block.is_plainly_wrong && has_spare_rays);
        });
        return {pending_.begin(), spare.begin()};
    }

    void make_pending() {
        for (std::span<Block> needed; !is_full_ && rays() < max_rays_ && !(needed = needed_blocks()).empty();) {
            pass_.bake.supervisor.expect(refine_stage, rays_to_come(needed));
            examine(make_bricks(take_most_urgent(needed)));
        }
    }

    [[nodiscard]] double rays_to_come(std::span<const Block> needed) const {
        // A brick brings finer ones to light, which in real levels cost about as much again before all is right.
        constexpr double with_finer_bricks = 2;
        double all = 0;
        for (const Block& block : needed) all += with_finer_bricks * rays_of(block);
        const double wanted = with_finer_bricks * static_cast<double>(needed.size());
        const double share = std::min(
            {1.0, (bricks_that_fit() - bricks()) / wanted, static_cast<double>(max_rays_ - rays()) / (all + 1)});
        return share * (all + wanted * usual_guard_rays);
    }

    /// One level above the coarsest bricks. The grid stands in for them.
    [[nodiscard]] std::vector<Block> top_blocks() const {
        const std::int32_t level = plan_.top_level + 1;
        const Coordinates first = plan_.lattice.brick_at(plan_.lattice.bounds.min, level).at;
        const Coordinates last = plan_.lattice.brick_at(plan_.lattice.bounds.max, level).at;
        std::vector<Block> blocks;
        for (std::int32_t z = first[2]; z <= last[2]; ++z) {
            for (std::int32_t y = first[1]; y <= last[1]; ++y) {
                for (std::int32_t x = first[0]; x <= last[0]; ++x) blocks.push_back({{level, {x, y, z}}});
            }
        }
        if (const LitZone* zone = pass_.zone)
            std::erase_if(blocks,
                          [&](const Block& block) { return !zone->bounds().intersects(plan_.box_of(block.key)); });
        return blocks;
    }

    [[nodiscard]] bool has_changed(const BrickKey& key) const {
        return kept_ == nullptr || kept_->reach().changed.intersects(plan_.box_of(key));
    }

    void start_measuring() {
        validation_rays_ += standing_.emplace(pass_, plan_, space_, validator_, mix_seed(seed_, 1)).rays();
        standing_->note_new_bricks(made_);
    }

    void count_rays(std::span<const ValidationProbe> fresh) {
        for (const ValidationProbe& probe : fresh) validation_rays_ += static_cast<std::uint64_t>(probe.rays);
    }

    /// New validation probes for the eight blocks within `parent`, and then its own, each with how far the light now is
    /// from it.
    [[nodiscard]] std::vector<ValidationProbe> validate_within(const Block& parent) const {
        std::vector<Bounds> boxes;
        for (int child = 0; child < 8 && parent.key.level > 0; ++child) {
            const BrickKey key = child_of(parent.key, child);
            if (const Bounds box = plan_.box_of(key); !box.isEmpty() && has_changed(key) && !has_brick(key))
                boxes.push_back(box);
        }
        std::vector<ValidationProbe> probes =
            validator_.trace(place_validation_probes(space_, boxes, key_seed(seed_ + 1, parent.key)), false,
                             key_seed(seed_ + 2, parent.key));
        // The old ones now share their volume with the new.
        for (ValidationProbe probe : parent.probes) {
            if (parent.key.level > 0) probe.volume /= 4;
            probes.push_back(probe);
        }
        validator_.compare(probes, parent.key);
        return probes;
    }

    /// Places as many probes again in each block that has no brick, and judges it without excusing slivers.
    void validate_again(int validation) {
        std::vector<Block> blocks = std::exchange(passed_, {});
        std::ranges::move(std::exchange(pending_, {}), std::back_inserter(blocks));
        // Elsewhere, the last bake has found what one validation can overlook.
        if (kept_ != nullptr)
            std::erase_if(blocks, [&](const Block& block) {
                return !kept_->reach().renewed.intersects(plan_.box_of(block.key));
            });
        std::vector<std::vector<ValidationProbe>> fresh;
        pass_.bake.supervisor.run(list_stage(refine_stage, fresh, blocks.size(), [&](std::size_t i) {
            const std::uint64_t seed = key_seed(mix_seed(seed_ + 3, validation), blocks[i].key);
            std::vector<ValidationProbe> probes = validator_.trace(
                place_validation_probes(space_, std::array{plan_.box_of(blocks[i].key)}, seed), false, ~seed);
            validator_.compare(probes, blocks[i].key.above(1));
            return probes;
        }));
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            count_rays(fresh[i]);
            std::ranges::copy(fresh[i], std::back_inserter(blocks[i].probes));
            file(std::move(blocks[i]), 0);
        }
    }

    [[nodiscard]] BlockError error_of(const Block& block, float room, float significance) const {
        // A brick would leave the noise of its own probes, less what the filter and interpolation take off.
        return block_error(block.probes, room, validator_.scale(), 0.7f * plan_.brick_tiers[floor_tier].error,
                           significance);
    }

    /// By its error, which is spread over `room` at least.
    void file(Block block, float room) {
        block.found = error_of(block, room, probably);
        // A few probes may well miss a third of a block's error. It waits its turn, which comes only if the level is
        // off.
        if (block.found.error > plan_.limits.error * 2 / 3) {
            block.cost = std::max(rays_of(block) / (static_cast<double>(max_rays_) + 1), 1 / (bricks_that_fit() + 1));
            float enclosure = 0;
            for (const ValidationProbe& probe : block.probes) enclosure += probe.enclosure;
            block.is_enclosed = is_enclosed(enclosure / static_cast<float>(block.probes.size()));
            block.is_surely_off = error_of(block, room, surely).error > plan_.limits.error;
            block.is_plainly_wrong = error_of(block, least_room, surely).error > plan_.plainly_wrong();
            pending_.push_back(std::move(block));
        } else if (is_cheap()) {
            passed_.push_back(std::move(block));
        }
    }

    /// That its brick is likely to take.
    [[nodiscard]] double rays_of(const Block& block) const {
        double sum = 0;
        for (const ValidationProbe& probe : block.probes) sum += probe.rays;
        return sum * usual_validation_probes * pass_.level.sources / static_cast<double>(block.probes.size());
    }

    /// Finds the blocks within `parents` that need a brick.
    void examine(const std::vector<Block>& parents) {
        std::vector<std::vector<ValidationProbe>> within;
        pass_.bake.supervisor.run(list_stage(refine_stage, within, parents.size(),
                                             [&](std::size_t i) { return validate_within(parents[i]); }));
        for (std::size_t i = 0; i < parents.size(); ++i) {
            const std::int32_t level = std::max(0, parents[i].key.level - 1);
            count_rays(std::span(within[i]).first(within[i].size() - parents[i].probes.size()));
            std::map<BrickKey, std::vector<ValidationProbe>> blocks;
            for (const ValidationProbe& probe : within[i])
                blocks[plan_.lattice.brick_at(probe.position, level)].push_back(probe);
            for (auto& [key, probes] : blocks) {
                // Rounding may put a probe on a face in the neighbour.
                if (key.above(parents[i].key.level - level) != parents[i].key) continue;
                if (parents[i].key.level > 0 && has_brick(key)) continue;
                Block block{.key = key, .probes = std::move(probes)};
                const float room = std::min(plan_.box_of(key).volume() / 2, least_room);
                if (parents[i].key.level > 0) {
                    file(std::move(block), room);
                } else if (block.found = error_of(block, room, surely); block.found.error > plan_.limits.error) {
                    leave(block, left_by_spacing_);
                }
            }
        }
    }

    /// A round is small beside both budgets, so that what a brick brings to light can still come before lesser places.
    [[nodiscard]] std::vector<Block> take_most_urgent(std::span<Block> needed) {
        std::ranges::stable_sort(needed, std::greater{}, [](const Block& block) { return block.priority(); });
        std::size_t count = 0;
        for (double share = 0; count < std::min(needed.size(), most_bricks_per_round) && share < largest_round;
             ++count) {
            if (share > smallest_round && urgency_span * needed[count].priority() < needed[0].priority()) break;
            share += needed[count].cost;
        }
        const auto end = pending_.begin() + static_cast<std::ptrdiff_t>(count);
        std::vector<Block> taken(std::make_move_iterator(pending_.begin()), std::make_move_iterator(end));
        pending_.erase(pending_.begin(), end);
        return taken;
    }

    /// Returns those of `blocks` that fit the budget.
    [[nodiscard]] std::vector<Block> make_bricks(std::vector<Block> blocks) {
        std::vector<BrickOrder> orders;
        for (const Block& block : blocks) {
            orders.push_back({block.key, block.is_enclosed});
            for (const ValidationProbe& probe : std::span(block.probes).first(pass_.level.sources))
                orders.back().light.push_back(probe.light);
        }
        const std::vector<bool> fits = maker_.make(orders, [this] {
            std::vector<RadianceSh> light;
            light.reserve(pending_.size());
            for (const Block& block : pending_)
                light.push_back(std::ranges::max(block.probes, {}, &ValidationProbe::miss).light);
            return light;
        });
        std::vector<Block> made;
        std::vector<BrickKey> keys;
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            is_full_ |= !fits[i];
            if (!fits[i]) leave(blocks[i], left_by_bytes_);
            if (fits[i]) keys.push_back(made.emplace_back(std::move(blocks[i])).key);
        }
        if (standing_) standing_->note_new_bricks(keys);
        made_.insert(made_.end(), keys.begin(), keys.end());
        return made;
    }

    const LightPass& pass_;
    const KeptBricks* kept_;     ///< Null if there is nothing to start from.
    std::uint64_t* whole_rays_;  ///< Null unless the bake is incremental.
    const BrickPlan& plan_;
    Space space_;  ///< At the scale of the grid, so that validation probes keep as far from surfaces in every brick.
    std::uint64_t seed_, max_rays_;
    BrickMaker maker_;
    Validator validator_;
    std::optional<StandingError> standing_;
    std::vector<BrickKey> made_;  ///< Each after its parent.
    std::vector<Block> pending_, passed_;
    std::vector<Progress> history_;
    bool is_full_ = false;
    std::uint64_t validation_rays_ = 0, rays_when_right_ = 0, rays_of_part_ = 0;
    Left left_by_bytes_, left_by_rays_, left_by_spacing_;
    AdaptiveReport report_;
};

}  // namespace

double usual_brick_rays(const BrickPlan& plan) {
    // Real levels take from a hundredth of their budgets to all of them.
    constexpr double usual_share = 0.1;
    return usual_share * (static_cast<double>(plan.max_rays) +
                          usual_guard_rays * static_cast<double>(plan.limits.max_bytes) / usual_brick_bytes);
}

std::vector<Refined> refine_volume(const LightPass& pass, std::size_t volume, std::span<const Volume> grids,
                                   std::size_t most_floats, KeptBricks* kept) {
    return Refinement(pass, volume, grids, most_floats, kept).run();
}

}  // namespace libprobe::bake
