#include "bricks/brick_maker.hpp"

#include "bricks/brick_ends.hpp"
#include "bricks/validation_probes.hpp"
#include "core/file_format.hpp"
#include "encode/fill.hpp"
#include "encode/repack.hpp"

namespace libprobe::bake {
namespace {

/// Stops of brightness that the codebooks keep for bricks that are made after them.
constexpr int spare_brick_stops = 6;

/// Metres. A probe's rays are worth more the more room it lights, and from this spacing on that is a whole character's.
constexpr float room_spacing = 0.5f;

}  // namespace

BrickMaker::BrickMaker(const LightPass& pass, std::size_t volume, std::span<const Volume> grids,
                       std::uint64_t max_bytes, std::size_t most_floats, KeptBricks* kept)
    : pass_(pass),
      plan_(pass.bake.plan.volumes[volume].bricks.value()),
      grids_(grids),
      space_(pass.bake.world.space().at_scale_of(grids[0].layout.grid)),
      seed_(mix_seed(bricks_seed(pass.bake.settings, volume), 0)),
      most_floats_(kept != nullptr ? SIZE_MAX : most_floats),
      kept_(kept),
      tracer_(pass, plan_.brick_tiers, false, kept != nullptr ? &kept->probes() : nullptr),
      stores_(grids.size()),
      guard_(pass.bake.world.space(), plan_.lattice, stores_[0], kept),
      ledger_(plan_.lattice.region_level, max_bytes, pass.bake.settings.band2) {
    for (BrickStore& store : stores_) store.light.has_band2 = pass.bake.settings.band2;
}

std::vector<bool> BrickMaker::make(std::span<const BrickOrder> orders,
                                   const std::function<std::vector<RadianceSh>()>& light_to_come) {
    std::vector<BrickKey> keys(orders.size());
    std::ranges::transform(orders, keys.begin(), &BrickOrder::key);
    if (pass_.bake.settings.leak_guard) guard_.prepare(keys, pass_.bake.supervisor);

    std::vector<bool> fits;
    std::vector<BrickKey> new_probes;  // For each new entry of the stores.
    std::vector<bool> are_enclosed;    // Likewise.
    for (const BrickOrder& order : orders) {
        const BrickKey& key = order.key;
        fits.push_back(ledger_.book(key, stores_[0], guard_));
        if (!fits.back()) continue;
        stores_[0].add(key, [&](const BrickKey& probe) {
            const ProbeEntries entries = guard_.entries(probe);
            new_probes.insert(new_probes.end(), entries.all().size(), probe);
            return entries;
        });
        are_enclosed.resize(new_probes.size(), order.is_enclosed);
        levels_.resize(stores_[0].probes.size(), static_cast<std::uint8_t>(key.level));
        if (kept_ != nullptr) kept_->note(order);
        for (BrickStore& other : std::span(stores_).subspan(1))
            other.add(key, [&](const BrickKey& probe) { return guard_.entries(probe); });
    }

    std::vector<VolumeLight> light = trace(new_probes, are_enclosed);
    for (std::uint32_t source = 0; source < stores_.size(); ++source) {
        std::vector<bool> is_filled(new_probes.size());
        for (std::size_t i = 0; i < orders.size(); ++i) {
            if (fits[i]) fill_buried(orders[i], source, light[source], is_filled);
        }
        if (packer_) pack(light[source]);
        for (std::size_t i = 0; i < new_probes.size() && !packer_; ++i) stores_[source].light.append(light[source], i);
    }
    if (!packer_ && stores_[0].light.size() > most_floats_) start_packing(light_to_come());
    return fits;
}

std::vector<BrickKey> BrickMaker::restore() {
    std::vector<BrickKey> made;
    for (const std::vector<BrickOrder>& level : kept_->orders_by_level()) {
        const std::vector<bool> fits = make(level, {});
        for (std::size_t i = 0; i < level.size(); ++i) {
            if (fits[i]) made.push_back(level[i].key);
        }
    }
    if (!pass_.bake.rebake->is_rough()) kept_->find_spare(stores_, grids_, noise_);
    return made;
}

/// The probe of a coarser brick that was traced at the same point, or Brick::none. It is at least as exact, since it
/// lights more of any floor.
std::uint32_t BrickMaker::coarser_twin(const BrickKey& probe, const ProbeGuard& guard) const {
    if (guard.steps != ProbeGuard{}.steps || ((probe.at[0] | probe.at[1] | probe.at[2]) & 1) != 0) return Brick::none;
    const BrickStore& store = stores_[0];
    const std::uint32_t id = store.find_probe(probe.above(1));
    return id < store.light.size() && is_valid(id) && store.probes[id].steps == guard.steps ? id : Brick::none;
}

std::vector<VolumeLight> BrickMaker::trace(std::span<const BrickKey> probes, const std::vector<bool>& are_enclosed) {
    Supervisor& supervisor = pass_.bake.supervisor;
    const std::size_t first = stores_[0].light.size();
    const auto guard = [&](std::size_t i) -> const ProbeGuard& { return stores_[0].probes[first + i]; };
    const auto position = [&](std::size_t i) { return site_of(plan_.lattice, probes[i], guard(i).steps); };
    const auto name = [&](std::size_t i) {
        return kept_ != nullptr ? kept_->name_of(probes[i], guard(i)) : ProbeName{};
    };
    constexpr std::size_t probes_per_look = 128;
    const auto tiers = map_items(supervisor, refine_stage, probes.size(), probes_per_look, [&](std::size_t i) {
        const float spacing = plan_.lattice.spacing_at(probes[i].level);
        if (!is_valid(first + i) || (kept_ != nullptr && kept_->probes().is_current(name(i))) ||
            coarser_twin(probes[i], guard(i)) != Brick::none || !lights_a_floor(space_, to_eigen(position(i)), spacing))
            return air_tier;
        return are_enclosed[i] && spacing >= room_spacing ? room_tier : floor_tier;
    });

    std::vector light(stores_.size(), VolumeLight::black(probes.size(), pass_.bake.settings.band2));
    std::vector<ProbeSite> sites;
    std::vector<std::size_t> owners;
    for (std::size_t i = 0; i < probes.size(); ++i) {
        if (!is_valid(first + i) || !pass_.reaches(position(i))) continue;
        if (const std::uint32_t twin = coarser_twin(probes[i], guard(i)); twin != Brick::none) {
            for (std::size_t source = 0; source < stores_.size(); ++source)
                light[source].set(i, stores_[source].light[twin]);
            continue;
        }
        const auto& [level, at] = probes[i];
        sites.push_back({position(i), tiers[i], mix_seed(seed_, first + i), {}, name(i)});
        if (guard(i).steps == ProbeGuard{}.steps && (i == 0 || probes[i - 1] != probes[i]))
            sites.back().lattice_point = {level, at[0], at[1], at[2]};
        owners.push_back(i);
    }
    ProbeBatch batch(tracer_, std::move(sites));
    supervisor.run(batch.stage(refine_stage));
    noise_.resize(first + probes.size());
    batch.finish(refine_stage, [&](std::size_t i, std::uint32_t source, const TracedProbe& probe) {
        light[source].set(owners[i], probe.sh);
        noise_[first + owners[i]] = std::max(noise_[first + owners[i]], probe.error);
    });
    rays_ += batch.work().rays;
    for (std::uint32_t source = 0; source < stores_.size(); ++source) {
        for (std::uint32_t tier = 0; tier < tracer_.tiers(); ++tier) tallies_[source].add(batch.tally(tier, source));
    }
    return light;
}

/// `light` and `is_filled` are of the new entries.
void BrickMaker::fill_buried(const BrickOrder& order, std::uint32_t source, VolumeLight& light,
                             std::vector<bool>& is_filled) const {
    const BrickStore& store = stores_[source];
    const std::size_t first = store.light.size();
    const BrickStore::Ids& ids = store.bricks().at(order.key);
    std::bitset<Brick::probes> buried;
    VolumeLight own = VolumeLight::black(Brick::probes, light.has_band2);
    for (std::uint32_t i = 0; i < Brick::probes; ++i) {
        const bool is_new = ids[i] >= first;
        own.set(i, is_new ? light[ids[i] - first] : store.light[ids[i]]);
        buried[i] = is_new && !is_valid(ids[i]) && !is_filled[ids[i] - first];
    }
    // As round a small cave in a mountain, which finer bricks will find.
    if (buried.all()) std::ranges::fill(own.floats, order.light[source]);
    fill_brick(buried, own);
    for (std::uint32_t i = 0; i < Brick::probes; ++i) {
        if (!buried[i]) continue;
        light.set(ids[i] - first, own[i]);
        is_filled[ids[i] - first] = true;
    }
}

void BrickMaker::start_packing(const std::vector<RadianceSh>& light_to_come) {
    if (pass_.bake.settings.encoding != Encoding::packed32 || pass_.groups != nullptr) return;
    VolumeLight light = std::exchange(stores_[0].light, {});
    std::vector<RadianceSh>& floats = light.floats;
    const std::size_t made = floats.size();
    floats.insert(floats.end(), light_to_come.begin(), light_to_come.end());
    packer_.emplace(
        floats, [&](std::size_t id) { return id >= made || is_valid(id); }, pass_.bake.supervisor,
        PackerOptions{pass_.scale.darkest_lux[0], made > most_floats_ ? spare_brick_stops : 0});
    floats.resize(made);
    pack(light);
}

void BrickMaker::repack() {
    if (pass_.bake.settings.encoding != Encoding::packed32 || pass_.groups != nullptr) return;
    const std::vector<ProbesBefore> before = stores_[0].probes_before(0);
    quantization_ =
        repack_probes(*pass_.bake.rebake, kept_->name() + ", packed", stores_[0].light,
                      {[&](std::size_t id) { return is_valid(id); }, pass_.scale.darkest_lux[0], levels_, before},
                      pass_.bake.supervisor);
}

void BrickMaker::pack(const VolumeLight& light) {
    const auto is_valid_here = [this, first = stores_[0].light.size()](std::size_t i) { return is_valid(first + i); };
    quantization_.add(packer_.value().pack(light, is_valid_here, stores_[0].light, pass_.bake.supervisor,
                                           stores_[0].probes_before(stores_[0].light.size())));
}

std::vector<Refined> BrickMaker::finish(const AdaptiveReport& report) && {
    if (!packer_ && !stores_[0].bricks().empty()) kept_ != nullptr ? repack() : start_packing({});
    std::vector<Refined> results;
    for (std::size_t source = 0; source < pass_.sources.size(); ++source) {
        Refined& refined = results.emplace_back(Refined{.report = report, .quantization = quantization_});
        refined.report.rms_error =
            std::hypot(tallies_[source].rms_error(), stores_[source].bricks().empty() ? 0 : pass_.cache_error);
        // The work and what it left are counted once.
        if (source > 0) refined.report = {.volume = report.volume, .rms_error = refined.report.rms_error};
        if (!stores_[source].bricks().empty()) {
            refined.bricks = join_bricks(stores_[source], plan_, grids_[source], space_, pass_.bake.supervisor,
                                         kept_ != nullptr ? kept_->settled_ends(source) : KeyMap<std::uint32_t>());
            describe_bricks(stores_[source], refined.bricks, refined.report);
        }
    }
    if (kept_ != nullptr) kept_->save(stores_[0], results);
    for (std::size_t source = 0; source < results.size() && pass_.groups != nullptr; ++source)
        results[source].store = std::move(stores_[source]);
    return results;
}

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

}  // namespace libprobe::bake
