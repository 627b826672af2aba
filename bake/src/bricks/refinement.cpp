#include "bricks/refinement.hpp"

#include <map>

#include "bricks/brick_ends.hpp"
#include "bricks/level_light.hpp"
#include "bricks/size_ledger.hpp"
#include "bricks/verdict.hpp"
#include "core/file_format.hpp"
#include "encode/fill.hpp"
#include "math/sampling.hpp"
#include "receiver/probe_tracing.hpp"

namespace libprobe::bake {
namespace {

/// For sizing a round. The probes include the witnesses that a brick brings.
constexpr double usual_brick_bytes = 700, usual_probes_traced = 130;
/// For the forecast: those that fit the leak guard of a brick, which `max_rays` does not count.
constexpr double usual_guard_rays = 15'000;
constexpr std::size_t most_bricks_per_round = 4096;
/// Shares of the budget. Past the smallest, a round takes only blocks whose priority is within a factor of the first's.
constexpr double smallest_round = 1.0 / 48, largest_round = 1.0 / 16;
constexpr float urgency_span = 8;
/// Stops of brightness that the codebooks keep for bricks that are made after them.
constexpr int spare_brick_stops = 6;

/// A level that is done within this share of its budgets spends more on witnesses, where they have found nothing.
constexpr double cheap_share = 0.25;
constexpr int most_hearings = 4;

/// A place for a brick.
struct Block {
    BrickKey key;
    Verdict verdict;
    std::vector<Witness> witnesses;
    double cost = 1;  ///< What its brick is likely to take of the scarcer budget.

    [[nodiscard]] double priority() const { return verdict.gain / cost; }
};

/// As if it were packed, whatever the encoding, so that a bake in floats has the same bricks to compare with.
std::uint64_t packed_size(const Volume& grid) {
    const std::uint64_t floats = write_probe_file({{std::make_shared<Volume>(grid)}}).size();
    return floats - grid.light.size() * (sizeof(RadianceSh) - sizeof(std::uint32_t)) + directory_overhead;
}

ErrorScale error_scale(const BakeContext& bake, const SharedLight* shared, const Volume& grid, float probe_error) {
    std::vector<float> lux;
    for (const RadianceSh& light : grid.light.floats) {
        if (light.c[0] != Rgb{}) lux.push_back(pi * sh_y0 * mean(to_eigen(light.c[0])));
    }
    const float bright = percentile(std::move(lux), SharedLight::bright_places);
    return {shared != nullptr ? shared->darkest_lux()
                              : bake.settings.darkest_lux.value_or(bright * SharedLight::darkest_share),
            bright, probe_error};
}

void trace_witnesses(std::span<Witness> witnesses, const ProbeTracer& tracer, std::uint64_t seed) {
    std::vector<ProbeSite> sites;
    sites.reserve(witnesses.size());
    for (const Witness& witness : witnesses) sites.push_back({witness.position, mix_seed(seed, sites.size())});
    const std::vector<GatheredProbe> probes = tracer.trace(sites);
    for (std::size_t i = 0; i < witnesses.size(); ++i) {
        witnesses[i].light = probes[i].traced.sh;
        witnesses[i].noise = probes[i].traced.error;
        witnesses[i].rays = static_cast<float>(probes[i].traced.rays);
    }
}

class Refinement {
public:
    Refinement(const LightPass& pass, std::size_t volume, const Volume& grid, std::size_t most_floats)
        : pass_(pass),
          plan_(bake_.plan.volumes[volume].bricks.value()),
          grid_(grid),
          space_(bake_.world.space().at_scale_of(grid.layout.grid)),
          seed_(bricks_seed(bake_.settings, volume)),
          most_floats_(most_floats),
          max_rays_(part_of(plan_.max_rays)),
          scale_(error_scale(bake_, pass.shared, grid, plan_.quality.error)),
          tracers_{{{bake_, pass.shared, plan_.air_quality}, {bake_, pass.shared, plan_.quality}}},
          guard_(bake_.world.space(), plan_.lattice, store_),
          ledger_(plan_.lattice.region_level,
                  part_of(plan_.limits.max_bytes - std::min(plan_.limits.max_bytes, packed_size(grid)),
                          directory_overhead)),
          result_{.report{.volume = volume}} {}

    Refined run() && {
        if (plan_.top_level >= 0) examine(top_blocks());
        make_pending();
        for (int hearing = 1; hearing < most_hearings && is_cheap() && pending_.empty(); ++hearing) {
            hear_again(hearing);
            make_pending();
        }
        for (const Block& block : pending_) leave(block, is_full_ ? left_by_bytes_ : left_by_rays_);
        result_.report.left_by_max_rays = left_by_rays_.shortfall;
        result_.report.rays = rays_;
        result_.report.rms_error = tally_.rms_error();
        result_.report.left_by_max_bytes = left_by_bytes_.shortfall;
        result_.report.left_by_min_spacing = left_by_spacing_.shortfall;
        if (!store_.bricks().empty()) assemble();
        if (pass_.groups != nullptr) result_.store = std::move(store_);
        return std::move(result_);
    }

private:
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
        if (block.verdict.gain > left.gain)
            left = {{left.shortfall.blocks, block.verdict.error, block.verdict.worst}, block.verdict.gain};
    }

    [[nodiscard]] bool is_cheap() const {
        return static_cast<double>(rays_) < cheap_share * static_cast<double>(max_rays_) &&
               static_cast<double>(store_.bricks().size()) * usual_brick_bytes <
                   cheap_share * static_cast<double>(ledger_.budget());
    }

    void make_pending() {
        while (!pending_.empty() && !is_full_ && rays_ < max_rays_) {
            bake_.supervisor.expect(refine_stage, rays_to_come());
            examine(make_bricks(take_most_urgent()));
        }
    }

    [[nodiscard]] double rays_to_come() const {
        // A brick brings finer ones to light, which in real levels cost about twice as much again.
        constexpr double with_finer_bricks = 3;
        double rays = 0;
        for (const Block& block : pending_) rays += with_finer_bricks * rays_of(block);
        const double wanted = with_finer_bricks * static_cast<double>(pending_.size());
        const double room =
            static_cast<double>(ledger_.budget()) / usual_brick_bytes - static_cast<double>(store_.bricks().size());
        const double share = std::min({1.0, room / wanted, static_cast<double>(max_rays_ - rays_) / (rays + 1)});
        return share * (rays + wanted * usual_guard_rays);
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

    /// Gives new witnesses their light, and drops those that it does not reach.
    void trace_fresh(std::vector<Witness>& fresh, std::uint64_t seed) const {
        std::erase_if(fresh, [&](const Witness& witness) { return !pass_.reaches(witness.position); });
        const auto standing = std::ranges::stable_partition(fresh, std::logical_not(), &Witness::is_standing);
        trace_witnesses({fresh.begin(), standing.begin()}, tracers_[0], mix_seed(seed, 0));
        trace_witnesses(standing, tracers_[1], mix_seed(seed, 1));
    }

    void measure_misses(std::span<Witness> witnesses, const BrickKey& parent) const {
        const LevelLight light(store_, plan_, grid_, parent);
        for (Witness& witness : witnesses) witness.miss = squared_miss(witness, light.at(witness.position), scale_);
    }

    void count_rays(std::span<const Witness> fresh) {
        for (const Witness& witness : fresh) rays_ += static_cast<std::uint64_t>(witness.rays);
    }

    /// New witnesses for the eight blocks within `parent`, and its own, each with how far the light now is from it.
    [[nodiscard]] std::vector<Witness> hear_witnesses(const Block& parent) const {
        std::vector<Witness> fresh;
        for (int child = 0; child < 8 && parent.key.level > 0; ++child) {
            const BrickKey key = child_of(parent.key, child);
            if (const Bounds box = plan_.box_of(key); !box.isEmpty())
                std::ranges::copy(place_witnesses(space_, box, key_seed(seed_ + 1, key)), std::back_inserter(fresh));
        }
        trace_fresh(fresh, key_seed(seed_ + 2, parent.key));
        // The old ones now share their say with the new.
        for (Witness witness : parent.witnesses) {
            if (parent.key.level > 0) witness.volume /= 4;
            fresh.push_back(witness);
        }
        measure_misses(fresh, parent.key);
        return fresh;
    }

    /// Calls as many witnesses again for each block that has passed, and judges it without excusing slivers.
    void hear_again(int hearing) {
        std::vector<Block> blocks = std::exchange(passed_, {});
        std::vector<std::vector<Witness>> heard;
        bake_.supervisor.run(list_stage(refine_stage, heard, blocks.size(), [&](std::size_t i) {
            const std::uint64_t seed = key_seed(mix_seed(seed_ + 3, hearing), blocks[i].key);
            std::vector<Witness> fresh = place_witnesses(space_, plan_.box_of(blocks[i].key), seed);
            trace_fresh(fresh, ~seed);
            measure_misses(fresh, blocks[i].key.above(1));
            return fresh;
        }));
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            count_rays(heard[i]);
            std::ranges::copy(heard[i], std::back_inserter(blocks[i].witnesses));
            blocks[i].verdict = judge(blocks[i].witnesses, 0, scale_);
            file(std::move(blocks[i]));
        }
    }

    /// By its verdict.
    void file(Block block) {
        if (block.verdict.error > plan_.limits.error) {
            block.cost = cost_of(block);
            pending_.push_back(std::move(block));
        } else if (is_cheap()) {
            passed_.push_back(std::move(block));
        }
    }

    /// That its brick is likely to take.
    [[nodiscard]] static double rays_of(const Block& block) {
        double rays = 0;
        for (const Witness& witness : block.witnesses) rays += witness.rays;
        return rays * (usual_probes_traced / static_cast<double>(block.witnesses.size()));
    }

    [[nodiscard]] double cost_of(const Block& block) const {
        return std::max(rays_of(block) / (static_cast<double>(max_rays_) + 1),
                        usual_brick_bytes / static_cast<double>(ledger_.budget() + 1));
    }

    /// Finds the blocks within `parents` that need a brick.
    void examine(const std::vector<Block>& parents) {
        std::vector<std::vector<Witness>> heard;
        bake_.supervisor.run(
            list_stage(refine_stage, heard, parents.size(), [&](std::size_t i) { return hear_witnesses(parents[i]); }));
        for (std::size_t i = 0; i < parents.size(); ++i) {
            const std::int32_t level = std::max(0, parents[i].key.level - 1);
            count_rays(std::span(heard[i]).first(heard[i].size() - parents[i].witnesses.size()));
            std::map<BrickKey, std::vector<Witness>> blocks;
            for (const Witness& witness : heard[i])
                blocks[plan_.lattice.brick_at(witness.position, level)].push_back(witness);
            for (auto& [key, witnesses] : blocks) {
                // Rounding may put a witness on a face in the neighbour.
                if (key.above(parents[i].key.level - level) != parents[i].key) continue;
                Block block{key, judge(witnesses, plan_.box_of(key).volume(), scale_), std::move(witnesses)};
                if (parents[i].key.level > 0) {
                    file(std::move(block));
                } else if (block.verdict.error > plan_.limits.error) {
                    leave(block, left_by_spacing_);
                }
            }
        }
    }

    /// A round is small beside both budgets, so that what a brick brings to light can still come before lesser places.
    [[nodiscard]] std::vector<Block> take_most_urgent() {
        std::ranges::stable_sort(pending_, std::greater{}, [](const Block& block) { return block.priority(); });
        std::size_t count = 0;
        for (double share = 0; count < std::min(pending_.size(), most_bricks_per_round) && share < largest_round;
             ++count) {
            if (share > smallest_round && urgency_span * pending_[count].priority() < pending_[0].priority()) break;
            share += pending_[count].cost;
        }
        const auto end = pending_.begin() + static_cast<std::ptrdiff_t>(count);
        std::vector<Block> taken(std::make_move_iterator(pending_.begin()), std::make_move_iterator(end));
        pending_.erase(pending_.begin(), end);
        return taken;
    }

    /// Returns those of `blocks` that fit the budget.
    [[nodiscard]] std::vector<Block> make_bricks(std::vector<Block> blocks) {
        std::vector<BrickKey> keys(blocks.size());
        std::ranges::transform(blocks, keys.begin(), &Block::key);
        if (bake_.settings.leak_guard) guard_.prepare(keys, bake_.supervisor);

        std::vector<Block> made;
        std::vector<BrickKey> new_probes;  // For each new entry of the store.
        for (Block& block : blocks) {
            if (!ledger_.book(block.key, store_, guard_)) {
                is_full_ = true;
                leave(block, left_by_bytes_);
                continue;
            }
            store_.add(block.key, [&](const BrickKey& probe) {
                const ProbeEntries entries = guard_.entries(probe);
                new_probes.insert(new_probes.end(), entries.all().size(), probe);
                return entries;
            });
            made.push_back(std::move(block));
        }
        std::vector<RadianceSh> light = trace(new_probes);
        fill_buried(made, light);
        keep(light);
        return made;
    }

    [[nodiscard]] bool is_valid(std::size_t id) const { return store_.probes[id].reach != Reach::nowhere(); }

    /// The probe of a coarser brick that was traced at the same point, or Brick::none. It is at least as exact, since
    /// it lights more of any floor.
    [[nodiscard]] std::uint32_t coarser_twin(const BrickKey& probe, const ProbeGuard& guard) const {
        if (guard.steps != ProbeGuard{}.steps || ((probe.at[0] | probe.at[1] | probe.at[2]) & 1) != 0)
            return Brick::none;
        const std::uint32_t id = store_.find_probe(probe.above(1));
        return id < store_.light.size() && is_valid(id) && store_.probes[id].steps == guard.steps ? id : Brick::none;
    }

    /// The light of the entries that have none yet.
    [[nodiscard]] std::vector<RadianceSh> trace(std::span<const BrickKey> probes) {
        const std::size_t first = store_.light.size();
        const auto position = [&](std::size_t i) {
            return site_of(plan_.lattice, probes[i], store_.probes[first + i].steps);
        };
        constexpr std::size_t probes_per_look = 512;
        const auto tiers =
            map_items(bake_.supervisor, refine_stage, probes.size(), probes_per_look, [&](std::size_t i) {
                return std::uint8_t{is_valid(first + i) && lights_a_floor(space_, to_eigen(position(i)),
                                                                          plan_.lattice.spacing_at(probes[i].level))};
            });

        std::vector<RadianceSh> light(probes.size());
        for (std::size_t tier = 0; tier < tracers_.size(); ++tier) {
            std::vector<ProbeSite> sites;
            std::vector<std::size_t> owners;
            for (std::size_t i = 0; i < probes.size(); ++i) {
                if (!is_valid(first + i) || tiers[i] != tier || !pass_.reaches(position(i))) continue;
                if (const std::uint32_t twin = coarser_twin(probes[i], store_.probes[first + i]); twin != Brick::none) {
                    light[i] = store_.light[twin];
                } else {
                    sites.push_back({position(i), mix_seed(seed_ + 4, first + i)});
                    owners.push_back(i);
                }
            }
            ProbeBatch batch(tracers_[tier], std::move(sites));
            bake_.supervisor.run(
                batch.stage(refine_stage, [&](std::size_t i, const RadianceSh& sh) { light[owners[i]] = sh; }));
            const ErrorTally tally = batch.tally();
            rays_ += tally.rays();
            tally_.add(tally);
        }
        return light;
    }

    /// `light` is that of the new entries.
    void fill_buried(std::span<const Block> made, std::span<RadianceSh> light) const {
        const std::size_t first = store_.light.size();
        std::vector<bool> is_filled(light.size());
        for (const Block& block : made) {
            const BrickStore::Ids& ids = store_.bricks().at(block.key);
            std::bitset<Brick::probes> buried;
            std::array<RadianceSh, Brick::probes> own;
            for (std::uint32_t i = 0; i < Brick::probes; ++i) {
                const bool is_new = ids[i] >= first;
                own[i] = is_new ? light[ids[i] - first] : store_.light[ids[i]];
                buried[i] = is_new && !is_valid(ids[i]) && !is_filled[ids[i] - first];
            }
            // As round a small cave in a mountain, which finer bricks will find.
            if (buried.all()) own.fill(block.witnesses.front().light);
            fill_brick(buried, own);
            for (std::uint32_t i = 0; i < Brick::probes; ++i) {
                if (!buried[i]) continue;
                light[ids[i] - first] = own[i];
                is_filled[ids[i] - first] = true;
            }
        }
    }

    void keep(std::span<const RadianceSh> light) {
        if (packer_) return pack(light);
        store_.light.floats.insert(store_.light.floats.end(), light.begin(), light.end());
        if (store_.light.size() > most_floats_) start_packing(spare_brick_stops);
    }

    void start_packing(int spare_stops) {
        if (bake_.settings.encoding != Encoding::packed32 || pass_.groups != nullptr) return;
        std::vector<RadianceSh> floats = std::exchange(store_.light.floats, {});
        const std::size_t made = floats.size();
        // The witnesses of the blocks that wait show what light is still to come.
        for (const Block& block : pending_) {
            if (spare_stops > 0) floats.push_back(std::ranges::max(block.witnesses, {}, &Witness::miss).light);
        }
        packer_.emplace(
            floats, [&](std::size_t id) { return id >= made || is_valid(id); }, bake_.supervisor,
            PackerOptions{scale_.darkest_lux, spare_stops});
        pack(std::span(floats).first(made));
    }

    void pack(std::span<const RadianceSh> light) {
        const auto is_valid_here = [this, first = store_.light.size()](std::size_t i) { return is_valid(first + i); };
        result_.quantization.add(packer_.value().pack(light, is_valid_here, store_.light, bake_.supervisor));
    }

    void assemble() {
        if (!packer_) start_packing(0);
        result_.bricks = join_bricks(store_, plan_, grid_, space_, bake_.supervisor);

        describe_bricks(store_, result_.bricks, result_.report);
    }

    const LightPass& pass_;
    const BakeContext& bake_ = pass_.bake;
    const BrickPlan& plan_;
    const Volume& grid_;
    Space space_;  ///< At the scale of the grid, so that witnesses keep as far from surfaces in every brick.
    std::uint64_t seed_;
    std::size_t most_floats_;
    std::uint64_t max_rays_;
    ErrorScale scale_;
    std::array<ProbeTracer, 2> tracers_;  ///< For the air, and for where things stand.
    BrickStore store_;
    BrickGuard guard_;
    SizeLedger ledger_;
    std::optional<ProbePacker> packer_;
    std::vector<Block> pending_, passed_;
    bool is_full_ = false;
    std::uint64_t rays_ = 0;
    ErrorTally tally_;
    Left left_by_bytes_, left_by_rays_, left_by_spacing_;
    Refined result_;
};

}  // namespace

void describe_bricks(const BrickStore& store, const std::shared_ptr<const Bricks>& bricks, AdaptiveReport& report) {
    const auto file_size = [](const std::shared_ptr<const Bricks>& with) {
        return write_probe_file({{std::make_shared<Volume>(Volume{.bricks = with})}}).size();
    };
    report.bricks = store.bricks().size();
    report.probes = store.probes.size();
    report.bytes = file_size(bricks) - file_size(nullptr);
    std::int32_t finest = BrickLattice::max_level;
    for (const auto& [key, ids] : store.bricks()) finest = std::min(finest, key.level);
    report.finest_spacing = bricks->lattice().spacing_at(finest);
}

double usual_brick_rays(const BrickPlan& plan) {
    // Real levels take from a hundredth of their budgets to all of them.
    constexpr double usual_share = 0.25;
    return usual_share * (static_cast<double>(plan.max_rays) +
                          usual_guard_rays * static_cast<double>(plan.limits.max_bytes) / usual_brick_bytes);
}

Refined refine_volume(const LightPass& pass, std::size_t volume, const Volume& grid, std::size_t most_floats) {
    return Refinement(pass, volume, grid, most_floats).run();
}

}  // namespace libprobe::bake
