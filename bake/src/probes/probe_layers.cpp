#include "probes/probe_layers.hpp"

#include <numeric>

#include "bricks/brick_ends.hpp"
#include "core/volume_blend.hpp"

namespace libprobe::bake {
namespace {

void add_if_lit(SourceProbes& probes, const SourceProbes::Address& address, const ProbeLight& light) {
    if (!(to_eigen(light.c[0]).sum() > 0)) return;
    probes.addresses.push_back(address);
    probes.light.append(light);
}

void add_shortfall(Shortfall& all, const Shortfall& more) {
    const std::uint64_t blocks = all.blocks + more.blocks;
    if (more.error > all.error) all = more;
    all.blocks = blocks;
}

}  // namespace

ProbeLayers::ProbeLayers(const BakeContext& bake, std::span<const ProbeLayout> layouts, BakedGroups& groups)
    : bake_(bake), layouts_(layouts), groups_(groups), unions_(layouts.size()), reports_(layouts.size()) {
    for (std::size_t i = 0; i < layouts.size(); ++i) {
        if (const auto& bricks = bake.plan.volumes[i].bricks) unions_[i].emplace(bricks->lattice);
        reports_[i].volume = i;
    }
}

void ProbeLayers::add(const LightPass& pass, std::uint32_t source, std::span<const VolumeLight> grids,
                      std::vector<Refined> refined) {
    Traced& traced =
        traced_.emplace_back(Traced{{pass.sources[source], pass.scale.darkest_lux[source]}, std::move(refined)});
    traced.grids.light.has_band2 = bake_.settings.band2;
    if (pass.zone != nullptr) traced.zone = pass.zone->bounds();
    for (std::uint32_t volume = 0; volume < grids.size(); ++volume) {
        for (std::uint32_t i = 0; i < grids[volume].size(); ++i)
            add_if_lit(traced.grids, {2 * volume, i, layouts_[volume].valid(i)}, grids[volume][i]);
    }
    for (const Refined& own : traced.refined) {
        unions_[own.report.volume].value().add(own.store);
        AdaptiveReport& report = reports_[own.report.volume];
        report.rays += own.report.rays;
        report.rms_error = std::max(report.rms_error, own.report.rms_error);
        report.enclosed_error = std::max(report.enclosed_error, own.report.enclosed_error);
        report.open_error = std::max(report.open_error, own.report.open_error);
        add_shortfall(report.left_by_max_bytes, own.report.left_by_max_bytes);
        add_shortfall(report.left_by_max_rays, own.report.left_by_max_rays);
        add_shortfall(report.left_by_min_spacing, own.report.left_by_min_spacing);
    }
}

SourceProbes ProbeLayers::with_bricks(Traced traced) const {
    const SourceProbes& grids = traced.grids;
    SourceProbes all{.source = grids.source, .darkest_lux = grids.darkest_lux, .light = grids.light.blank()};
    auto refined = traced.refined.begin();
    for (std::uint32_t volume = 0, next = 0; volume < layouts_.size(); ++volume) {
        const std::optional<BrickUnion>& bricks = unions_[volume];
        Volume own{.layout = layouts_[volume],
                   .light = VolumeLight::black(layouts_[volume].sites.size(), bake_.settings.band2)};
        for (; next < grids.addresses.size() && grids.addresses[next].part == 2 * volume; ++next) {
            own.light.set(grids.addresses[next].index, grids.light[next]);
            add_if_lit(all, grids.addresses[next], grids.light[next]);
        }
        if (!bricks) continue;
        own.bricks = refined->bricks;
        // A probe beyond the zone may still lie in a cell that has light.
        const float reach = 2 * coarseness(own.layout.grid);
        for (std::uint32_t id = 0; id < bricks->store.probes.size(); ++id) {
            if (traced.zone && !(traced.zone->exteriorDistance(to_eigen(bricks->position(id))) <= reach)) continue;
            add_if_lit(all, {2 * volume + 1, id, bricks->store.probes[id].reach != Reach::nowhere()},
                       bricks->light(id, refined->store, own));
        }
        ++refined;
    }
    return all;
}

void ProbeLayers::add_to_sums(SourceProbes& probes) {
    const auto add = [&](VolumeLight Sums::*which, const Rgb& weight) {
        for (std::size_t i = 0; i < probes.addresses.size(); ++i) {
            VolumeLight& sums = sums_[probes.addresses[i].part].*which;
            ProbeLight sum = sums[probes.addresses[i].index];
            add_scaled(sum, probes.light[i], weight);
            sums.set(probes.addresses[i].index, sum);
        }
    };
    add(&Sums::by_default, groups_.stored.weights[probes.source]);
    probes.normalize();
    add(&Sums::alike, {1, 1, 1});
}

std::shared_ptr<const Layers> ProbeLayers::layers_of(std::uint32_t part, std::span<const std::uint32_t> indices) {
    std::vector<std::uint32_t> items(sums_[part].alike.size(), Brick::none);
    for (std::uint32_t item = 0; item < indices.size(); ++item) items[indices[item]] = item;
    const auto [lowest, highest] = std::ranges::minmax(indices);
    const auto order = [](const SourceProbes::Address& address) { return std::pair(address.part, address.index); };

    const auto layers = std::make_shared<Layers>();
    for (const SourceProbes& source : sources_) {
        std::vector<std::pair<std::uint32_t, std::size_t>> found;
        for (auto at = std::ranges::lower_bound(source.addresses, std::pair(part, lowest), {}, order);
             at != source.addresses.end() && order(*at) <= std::pair(part, highest); ++at) {
            if (items[at->index] != Brick::none) found.emplace_back(items[at->index], at - source.addresses.begin());
        }
        if (found.empty()) continue;
        std::ranges::sort(found);
        Layer& layer = layers->emplace_back(source.blank_layer());
        for (const auto& [item, i] : found) source.append(i, item, layer);
        groups_.reports[source.source].bytes += layer.stored_bytes();
    }
    return layers;
}

Refined ProbeLayers::encode_bricks(std::size_t volume, float darkest_lux) {
    Refined refined{.report = reports_[volume]};
    BrickStore& store = unions_[volume].value().store;
    if (store.bricks().empty()) return refined;
    const auto part = static_cast<std::uint32_t>(2 * volume + 1);
    const BrickPlan& plan = bake_.plan.volumes[volume].bricks.value();

    // Where bricks fade and where they end must suit every source.
    store.light = sums_[part].alike;
    const Volume grid{.layout = layouts_[volume], .light = sums_[part - 1].alike};
    const auto joined =
        join_bricks(store, plan, grid, bake_.world.space().at_scale_of(grid.layout.grid), bake_.supervisor);

    store.light = std::move(sums_[part].by_default);
    if (bake_.settings.encoding == Encoding::packed32) {
        const VolumeLight floats = std::exchange(store.light, {});
        const IsValid is_valid = [&](std::size_t id) { return store.probes[id].reach != Reach::nowhere(); };
        refined.quantization = ProbePacker(floats.floats, is_valid, bake_.supervisor, {darkest_lux})
                                   .pack(floats, is_valid, store.light, bake_.supervisor, store.probes_before(0));
    }
    std::vector<std::shared_ptr<const BrickRegion>> regions;
    for (const auto& with_ends : joined->regions) {
        BrickRegion region = store.region(plan.lattice, with_ends->bricks);
        region.light.layers = layers_of(part, store.stored_ids(region.bricks));
        regions.push_back(std::make_shared<BrickRegion>(std::move(region)));
    }
    refined.bricks = std::make_shared<Bricks>(joined->table, std::move(regions));
    describe_bricks(store, refined.bricks, refined.report);
    return refined;
}

void ProbeLayers::encode(std::vector<EncodedVolume>& volumes, std::vector<Refined>& refined) {
    for (std::size_t i = 0; i < layouts_.size(); ++i) {
        const std::optional<BrickUnion>& bricks = unions_[i];
        for (const std::size_t size : {layouts_[i].sites.size(), bricks ? bricks->store.probes.size() : 0})
            sums_.push_back({VolumeLight::black(size, bake_.settings.band2), VolumeLight::black(size, false)});
    }
    float darkest_lux = 0;  // Of the default mix: the least of those that are on.
    std::size_t packed = 0, waiting = 0;
    std::ranges::sort(traced_, {}, [](const Traced& traced) { return traced.grids.source; });
    for (Traced& traced : traced_) {
        const float own_darkest =
            traced.grids.darkest_lux * mean(to_eigen(groups_.stored.weights[traced.grids.source]));
        if (own_darkest > 0 && (darkest_lux == 0 || own_darkest < darkest_lux)) darkest_lux = own_darkest;
        const bool is_last = &traced == &traced_.back();
        SourceProbes& probes = sources_.emplace_back(with_bricks(std::move(traced)));
        groups_.reports[probes.source].probes = probes.addresses.size();
        add_to_sums(probes);
        waiting += probes.addresses.size();
        if (bake_.settings.encoding != Encoding::packed32 || (waiting < probes_per_codebooks && !is_last)) continue;
        pack_together(std::span(sources_).subspan(packed), groups_, bake_.supervisor);
        packed = sources_.size(), waiting = 0;
    }
    for (std::uint32_t i = 0; i < layouts_.size(); ++i) {
        volumes.push_back(encode_volume(bake_.plan.volumes[i].name, layouts_[i], std::move(sums_[2 * i].by_default),
                                        bake_.settings.encoding, bake_.supervisor, darkest_lux));
        std::vector<std::uint32_t> all(layouts_[i].sites.size());
        std::iota(all.begin(), all.end(), 0);
        volumes.back().volume.light.layers = layers_of(2 * i, all);
        if (unions_[i]) refined.push_back(encode_bricks(i, darkest_lux));
    }
}

}  // namespace libprobe::bake
