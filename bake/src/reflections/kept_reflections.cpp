#include "reflections/kept_reflections.hpp"

#include "cache/cell_map.hpp"
#include "schedule/input_hasher.hpp"
#include "space/standing.hpp"

namespace libprobe::bake {
namespace {

std::size_t count_lights(const LevelSketch& level) {
    std::size_t count = 0;
    for (const auto& [name, source] : level.sources) count += source.lights.size();
    return count;
}

/// A surface that is larger than a person both ways may be a wall, and a room with no light gets no probe.
bool may_change_rooms(const LevelEdit& edit, std::span<const ReflectionPlacement> probes) {
    return count_lights(edit.last_sketch()) != count_lights(edit.sketch()) ||
           std::ranges::any_of(edit.reshaped.boxes(),
                               [](const Bounds& box) { return (box.sizes().array() > eye_height).count() >= 2; }) ||
           std::ranges::any_of(probes, [&](const ReflectionPlacement& probe) {
               return edit.reshaped.is_near(to_eigen(probe.position), lowest_standing);
           });
}

/// Where not every room can have a probe, a new choice may differ all over the level. So the `old` probes stay, but for
/// those whose rooms are `reshaped`, and the `chosen` ones fill the gaps, nearest to the edit first.
std::vector<ReflectionPlacement> carried_on(std::vector<ReflectionPlacement> old,
                                            std::vector<ReflectionPlacement> chosen, const Region& reshaped,
                                            const Geometry& geometry) {
    const auto is_reshaped = [&](const ReflectionPlacement& probe) {
        return !probe.box || reshaped.intersects(grown(to_eigen(*probe.box), lowest_standing));
    };
    std::erase_if(old, is_reshaped);
    if (old.empty()) return chosen;
    const std::size_t count = std::max(old.size(), chosen.size());
    std::erase_if(chosen, [&](const ReflectionPlacement& probe) {
        return std::ranges::any_of(old, [&](const ReflectionPlacement& kept) {
            return to_eigen(kept.box.value()).contains(to_eigen(probe.position)) &&
                   sees_anchor(geometry, to_eigen(probe.position), kept.position);
        });
    });
    std::ranges::stable_partition(chosen, is_reshaped);
    old.insert(old.end(), chosen.begin(), chosen.end());
    old.resize(std::min(old.size(), count));
    return old;
}

}  // namespace

CubemapName::CubemapName(const LightPass& pass, const ReflectionPlacement& probe, std::uint32_t source_of_pass,
                         bool is_full_size)
    : text(fmt::format("cubemap {}", hash_of(probe, pass.name, source_of_pass, is_full_size))),
      position(probe.position),
      source(source_of_pass) {}

KeptReflections::KeptReflections(const BakeContext& bake) : bake_(bake), rebake_(*bake.rebake) {
    rebake_.last.read("cubemaps", last_);
}

std::vector<ReflectionPlacement> KeptReflections::placements(
    const std::function<std::vector<ReflectionPlacement>()>& choose) {
    const auto [max_count, resolution] = bake_.plan.auto_reflections;
    const std::string name = fmt::format("at most {} reflection probes of {}", max_count, resolution);
    std::vector<ReflectionPlacement> probes;
    bool is_outdated = false;
    Region reshaped;  // Since they were chosen. A rough bake leaves that to the next.
    if (rebake_.last.read(name, probes, is_outdated, reshaped)) {
        if (may_change_rooms(*rebake_.edit(), probes)) is_outdated = true, reshaped.add(rebake_.edit()->reshaped);
        if (is_outdated && !rebake_.is_rough()) {
            probes = carried_on(std::move(probes), choose(), std::exchange(reshaped, {}), bake_.world.geometry());
            is_outdated = false;
        }
    } else {
        probes = choose();
    }
    rebake_.next.write(name, probes, is_outdated, reshaped);
    return probes;
}

std::bitset<KeptView::blocks> KeptReflections::blocks_to_keep(const State& state) const {
    // A first look leaves all cubemaps as they are.
    if (rebake_.is_rough()) return std::bitset<KeptView::blocks>().set();
    return state.target > bake_.plan.reflection_error ? 0 : blocks_within(state.drifts, rebake_.tolerance());
}

std::vector<KeptReflections::Kept> KeptReflections::keep(const LightPass& pass, std::span<const CubemapName> names) {
    const auto is_known = [&](std::size_t i) { return !pass.changes.empty() && last_.contains(names[i].text); };
    const auto states = map_items(bake_.supervisor, compare_stage, names.size(), 1, [&](std::size_t i) {
        if (!is_known(i)) return State{};
        State state = last_.at(names[i].text);
        survey_view(names[i].position, state.drifts, *rebake_.edit(), pass.changes[names[i].source],
                    rebake_.tolerance(), mix_seed(pass.bake.settings.seed, i))
            .run();
        return state;
    });
    std::vector<Kept> kept(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (is_known(i)) kept[i].blocks = blocks_to_keep(states[i]);
        State& state = next_[names[i].text] = states[i];
        for (std::size_t block = 0; block < KeptView::blocks; ++block)
            state.drifts[block] *= kept[i].blocks[block] ? 1 : 0;
        // New blocks take their bounced light from the pass's cache, which may be rough.
        if (kept[i].blocks.none()) state.target = std::max(bake_.plan.reflection_error, rebake_.quality().error);
        if (kept[i].blocks.any()) rebake_.last.read(names[i].text, kept[i].bytes);
        if (kept[i].blocks.all()) rebake_.next.copy(names[i].text, rebake_.last);
        ++(kept[i].blocks.all() ? rebake_.report.reflection_probes.kept : rebake_.report.reflection_probes.redone);
    }
    return kept;
}

void KeptReflections::replace(const CubemapName& name, std::span<const std::byte> bytes) {
    rebake_.next.write(name.text, Bytes(bytes.begin(), bytes.end()));
}

void KeptReflections::save() {
    rebake_.next.write("cubemaps", next_);
}

}  // namespace libprobe::bake
