#include "libprobe/runtime/light_mix.hpp"

#include "core/baked_level.hpp"
#include "core/light_groups.hpp"
#include "core/lightmap_chunks.hpp"
#include "core/mixing.hpp"

namespace libprobe::runtime {

/// A copy, so that a mix does not keep the groups' light in memory.
struct LightMix::Table {
    std::vector<std::string> names;
    std::optional<SunPath> sun_path;
};

LightMix::LightMix(const ProbeSet& baked) : table_(std::make_shared<Table>()), weights_{{1, 1, 1}} {
    if (const auto& groups = baked.snapshot()->groups) {
        table_ = std::make_shared<Table>(Table{groups->names, groups->sun_path});
        weights_ = groups->weights;
    }
}

std::string_view LightMix::name(std::size_t group) const noexcept {
    return group < size() ? std::string_view(table_->names[group]) : "";
}

std::optional<std::size_t> LightMix::find(std::string_view name) const noexcept {
    const auto found = std::find(table_->names.begin(), table_->names.end(), name);
    return found == table_->names.end() ? std::nullopt : std::optional<std::size_t>(found - table_->names.begin());
}

Rgb LightMix::weight(std::size_t group) const noexcept {
    return group < size() ? weights_[group] : Rgb{};
}

void LightMix::set(std::size_t group, const Rgb& weight) noexcept {
    const auto usable = [](float value) { return value > 0 ? std::min(value, 1e15f) : 0; };
    if (group < size()) weights_[group] = {usable(weight.r), usable(weight.g), usable(weight.b)};
}

std::optional<Sun> LightMix::set_hour(float hour) noexcept {
    const std::optional<SunPath>& path = table_->sun_path;
    if (!path || !std::isfinite(hour)) return std::nullopt;
    path->weigh(hour, weights_);
    return Sun{path->direction(hour), path->tint(hour) * path->lux};
}

ProbeSet with_mixed_lightmaps(const ProbeSet& baked, const LightMix& mix) {
    if (!baked.snapshot()->groups || !baked.snapshot()->lightmaps) return baked;
    const auto level = std::make_shared<BakedLevel>(*baked.snapshot());
    std::vector<Rgb> weights = level->groups->weights;
    for (std::size_t i = 0; i < mix.size(); ++i) weights[i] = mix.weight(i);
    const auto lightmaps = std::make_shared<BakedLightmaps>(*level->lightmaps);
    for (std::size_t index = 0; index < lightmaps->pages.size(); ++index) {
        LightmapPage& page = lightmaps->pages[index];
        const std::vector<Layers>& levels = level->groups->pages[index];
        blacken(page);
        page.scale = mixed_page_scale(levels[0], weights, page.scale);
        for (std::size_t i = 0; i < levels.size(); ++i) {
            for (const Run& run : all_runs(page.levels[i].size()))
                mix_texels(levels[i], weights, run, i, page.scale, page);
            const std::optional<SunPath>& path = level->groups->sun_path;
            if (const SunMasks* masks = level->groups->sun_masks(index, i); path && masks != nullptr)
                masks->mix(*path, weights, 0, page.occlusion[i].size(), page.occlusion[i]);
        }
    }
    level->lightmaps = lightmaps;
    return ProbeSet(level);
}

}  // namespace libprobe::runtime
