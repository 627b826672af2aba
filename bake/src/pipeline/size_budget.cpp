#include "pipeline/size_budget.hpp"

#include "atlas/vertex_data.hpp"
#include "core/file_format.hpp"
#include "core/volume_border.hpp"
#include "guard/border.hpp"
#include "guard/guard.hpp"
#include "io/fail.hpp"
#include "receiver/occlusion.hpp"
#include "reflections/reflections.hpp"

namespace libprobe::bake {
namespace {

// A step of the grid halves its probes, one of the texels takes off 29% of them, and one of the cubemaps 75%. At their
// last steps, probes are 4 times as far apart, texels 8 times as wide, and one cubemap of the least size is left.
constexpr int last_grid_step = 6, last_texel_step = 12, cubemap_halvings = 7, last_cubemap_step = cubemap_halvings + 8;
constexpr double chunk_bytes = 128;      ///< The headers and the padding of one chunk.
constexpr double brick_guard_bytes = 3;  ///< For a probe, as the mean of real levels.

/// What the blur of each part counts for, beside that of the lightmaps, which fill the view. Most surfaces reflect 4%
/// of a cubemap, and are too rough to show its finest level; and probes light only what moves.
constexpr double cubemap_weight = 1.0 / 16, probe_weight = 1.0 / 4;

/// A part that would like W bytes and gets b has a squared blur that grows as W / b, since it covers surfaces. The
/// weighted sum of those is least when each b goes with the root of its weight times W, up to W itself.
std::array<double, 3> best_shares(double budget, const std::array<double, 3>& wanted) {
    const std::array weights{cubemap_weight, 1.0, probe_weight};
    const auto shares_at = [&](double price) {
        std::array<double, 3> shares{};
        for (std::size_t i = 0; i < 3; ++i) shares[i] = std::min(wanted[i], std::sqrt(weights[i] * wanted[i]) * price);
        return shares;
    };
    double low = 0, high = 1e9;
    for (int halving = 0; halving < 64; ++halving) {
        const auto [cubemaps, texels, probes] = shares_at((low + high) / 2);
        (cubemaps + texels + probes > budget ? high : low) = (low + high) / 2;
    }
    return shares_at(high);
}

double source_count(const GroupedLighting& grouped) {
    return grouped.groups.empty() ? 0
                                  : static_cast<double>(grouped.groups.size() + grouped.shines(grouped.always_on()));
}

double mask_plane_count(const World& world, const GroupedLighting& grouped) {
    return static_cast<double>(Shadowmasks(world, grouped).planes().size());
}

}  // namespace

double SizeBudget::Ladder::bytes() {
    const auto [known, is_new] = known_.try_emplace(step);
    if (is_new) known->second = measure_(step);
    return known->second;
}

void SizeBudget::Ladder::descend_to(double bytes_allowed, double least_ratio) {
    while (!is_last() && bytes() > bytes_allowed) {
        const double steps = std::log(std::max(1.0, bytes_allowed) / bytes()) / std::log(least_ratio);
        step = std::min(last_, step + std::max(1, static_cast<int>(steps)));
    }
}

SizeBudget::SizeBudget(const World& world, const Settings& settings, const Plan& plan, std::uint64_t other_bytes,
                       Scheduler& scheduler)
    : world_(world),
      settings_(settings),
      plan_(plan),
      scheduler_(scheduler),
      copies_(1 + source_count(plan.grouped)),
      mask_planes_(mask_plane_count(world, plan.grouped)),
      fixed_bytes_(static_cast<double>(other_bytes) + chunk_bytes * (copies_ + 1) +
                   (copies_ > 1 ? sizeof(Codebooks) : 0)),
      reflections_(plan.reflection_probes
                       ? *plan.reflection_probes
                       : place_reflection_probes(world.tracer(), plan.auto_reflections, scheduler, settings.preview)),
      grids_(plan.is_fitted && !settings.spacing ? last_grid_step : 0, [this](int step) { return grid_bytes(step); }),
      cubemaps_(last_cubemap_step, [this](int step) { return cubemap_bytes(step); }),
      lightmaps_(settings.lightmaps ? last_texel_step : 0, [this](int step) { return lightmap_bytes(step); }) {
    (void)lightmaps_.bytes();  // It finds `texel_size_`.
}

/// Once all have the least size, probes that the baker has placed go too, the least important first.
std::vector<ReflectionPlacement> SizeBudget::reflections_at(int step) const {
    std::vector<ReflectionPlacement> probes = reflections_;
    const std::uint32_t most = max_reflection_resolution >> std::min(step, cubemap_halvings);
    for (ReflectionPlacement& probe : probes) probe.resolution = std::min(probe.resolution, most);
    if (!plan_.reflection_probes && !probes.empty() && step > cubemap_halvings)
        probes.resize(std::max<std::size_t>(1, probes.size() >> (step - cubemap_halvings)));
    return probes;
}

Settings SizeBudget::settings_at(int grid_step, int cubemap_step, int texel_step) const {
    Settings chosen = settings_;
    if (grid_step > 0) {
        chosen.spacing = widest_spacing(plan_.volumes[0].grid) * std::exp2(static_cast<float>(grid_step) / 3);
        chosen.adaptive = settings_.adaptive.value_or(Adaptive{.enabled = plan_.volumes[0].bricks.has_value()});
    }
    const std::vector<ReflectionPlacement> probes = reflections_at(cubemap_step);
    if (plan_.reflection_probes) {
        chosen.reflection_probes = probes;
    } else if (!probes.empty()) {
        chosen.auto_reflections.resolution = std::ranges::max(probes, {}, &ReflectionPlacement::resolution).resolution;
        if (probes.size() < reflections_.size())
            chosen.auto_reflections.max_count = static_cast<std::uint32_t>(probes.size());
    }
    if (texel_step > 0) chosen.lightmaps->texel_size = texel_size_ * std::exp2(static_cast<float>(texel_step) / 4);
    return chosen;
}

/// Of one probe's light, in all its copies.
double SizeBudget::probe_bytes() const {
    const bool is_packed = settings_.encoding == Encoding::packed32;
    return sizeof(std::uint32_t) * (copies_ * Layer::probe_stride(is_packed, settings_.band2) + mask_planes_);
}

double SizeBudget::grid_bytes(int step) const {
    const Plan plan = make_plan(world_.geometry().scene(), settings_at(step, 0, 0));
    double bytes = 0;
    for (const PlannedVolume& volume : plan.volumes) {
        const ProbeLayout layout = settings_.leak_guard ? lay_out_probes(world_.space(), volume.grid, scheduler_)
                                                        : lattice_layout(volume.grid);
        const auto bare = std::make_shared<Volume>(Volume{volume.name, layout});
        if (settings_.leak_guard && plan.volumes.size() > 1) {
            const auto border = std::make_shared<VolumeBorder>();
            measure_border(GuardScope(world_.space(), volume.grid), *border).run(scheduler_);
            bare->border = border;
        }
        // Codebooks have no more rows than there are probes.
        const auto probes = static_cast<double>(layout.sites.size());
        bytes += static_cast<double>(write_probe_file({{bare}}).size()) + probes * probe_bytes() +
                 copies_ * chunk_bytes + sizeof(Codebooks) * std::min(1.0, (probes + 1) / Codebooks::rows);
    }
    return bytes;
}

double SizeBudget::cubemap_bytes(int step) const {
    const double texel_bytes = settings_.reflection_format == LightmapFormat::bc6h ? 1 : 4;
    double bytes = 0;
    for (const ReflectionPlacement& placement : reflections_at(step)) {
        const ReflectionProbe probe{.resolution = std::max(placement.resolution, min_reflection_resolution)};
        bytes += copies_ * (texel_bytes * static_cast<double>(probe.level_offset(probe.levels())) + chunk_bytes) +
                 ReflectionProbe::depth_values * sizeof(float) + chunk_bytes;
    }
    return bytes;
}

double SizeBudget::lightmap_bytes(int step) {
    if (!settings_.lightmaps) return 0;
    const LightmapSettings settings = settings_at(0, 0, step).lightmaps.value();
    const Atlas atlas = make_atlas(world_.space(), settings, settings_.preview, scheduler_);
    if (step == 0) texel_size_ = atlas.texel_size;
    BakedLightmaps baked;
    add_vertex_data(world_.geometry().scene(), atlas, baked);
    ByteWriter layout;
    write_lightmap_layout(baked, layout);

    const double slopes = settings.directional ? 12 : 0;
    const double texel_bytes =
        (settings.format == LightmapFormat::bc6h ? 1 : 4) + slopes + (copies_ - 1) * (4 + slopes) + 4 * mask_planes_;
    double bytes = static_cast<double>(layout.bytes().size()) + chunk_bytes;
    for (const auto& [width, height] : atlas.pages) {
        for (std::uint32_t level = 0; level <= settings.mips; ++level)
            bytes += texel_bytes * (width >> level) * (height >> level) + copies_ * chunk_bytes;
    }
    return bytes;
}

/// Bricks count their bytes as if they held one packed copy.
void SizeBudget::share_among_bricks(double bytes, Plan& plan) const {
    const double counted = 4.0 * Layer::probe_stride(true, settings_.band2);
    const double in_one_copy = bytes * (counted + brick_guard_bytes) / (probe_bytes() + brick_guard_bytes);
    double wanted = 0;
    for (const PlannedVolume& volume : plan.volumes)
        wanted += volume.bricks ? static_cast<double>(volume.bricks->limits.max_bytes) : 0;
    for (PlannedVolume& volume : plan.volumes) {
        if (volume.bricks)
            volume.bricks->most_brick_bytes =
                static_cast<std::uint64_t>(in_one_copy * static_cast<double>(volume.bricks->limits.max_bytes) / wanted);
    }
}

SizeBudget::Choice SizeBudget::choose(std::uint64_t spare) {
    const std::uint64_t max_bytes = settings_.max_bytes.value();
    const double budget = static_cast<double>(max_bytes) - static_cast<double>(spare) - fixed_bytes_;
    grids_.step = cubemaps_.step = lightmaps_.step = 0;
    // Real levels take about a third of what their bricks may.
    double bricks = 0;
    for (const PlannedVolume& volume : plan_.volumes)
        bricks += volume.bricks ? static_cast<double>(volume.bricks->limits.max_bytes) / 3 * probe_bytes() / 4 : 0;
    const double probes_want = grids_.bytes() + bricks;

    // What each leaves over, since it comes in steps, goes to those after it. Bricks come last, and fit any size.
    cubemaps_.descend_to(best_shares(budget, {cubemaps_.bytes(), lightmaps_.bytes(), probes_want})[0], 0.25);
    lightmaps_.descend_to(best_shares(budget - cubemaps_.bytes(), {0, lightmaps_.bytes(), probes_want})[1], 0.5);
    const auto left = [&] { return budget - cubemaps_.bytes() - lightmaps_.bytes(); };
    grids_.descend_to(bricks > 0 ? left() / 2 : left(), 0.25);
    for (Ladder* part : {&cubemaps_, &lightmaps_, &grids_}) {
        while (left() < grids_.bytes() && !part->is_last()) ++part->step;
    }

    const double taken = fixed_bytes_ + cubemaps_.bytes() + lightmaps_.bytes() + grids_.bytes();
    if (taken > static_cast<double>(max_bytes)) {
        fail(
            "max_bytes = {}, but this bake needs at least {:.0f}: {:.0f} for its light probes, {:.0f} for its "
            "reflection "
            "probes and {:.0f} for its lightmaps. Raise it, or leave one of them out.",
            max_bytes, std::ceil(taken), grids_.bytes(), cubemaps_.bytes(), lightmaps_.bytes());
    }
    const double for_bricks = std::max(0.0, left() - grids_.bytes());
    Choice choice{settings_at(grids_.step, cubemaps_.step, lightmaps_.step)};
    choice.plan = make_plan(world_.geometry().scene(), choice.settings);
    choice.is_least = left() < grids_.bytes();
    share_among_bricks(for_bricks, choice.plan);

    Report& report = choice.plan.report;
    report.diagnostics = plan_.report.diagnostics, report.warnings = plan_.report.warnings;
    const std::vector<ReflectionPlacement> probes = reflections_at(cubemaps_.step);
    report.budget = {max_bytes,
                     static_cast<std::uint64_t>(grids_.bytes() + (bricks > 0 ? for_bricks : 0)),
                     static_cast<std::uint64_t>(cubemaps_.bytes()),
                     static_cast<std::uint64_t>(lightmaps_.bytes()),
                     plan_.is_fitted ? widest_spacing(choice.plan.volumes[0].grid) : 0,
                     probes.empty() ? 0 : std::ranges::max(probes, {}, &ReflectionPlacement::resolution).resolution,
                     settings_.lightmaps ? choice.settings.lightmaps->texel_size.value_or(texel_size_) : 0};
    return choice;
}

}  // namespace libprobe::bake
