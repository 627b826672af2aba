#include "encode/encode.hpp"

#include "encode/fill.hpp"

namespace libprobe::bake {

EncodedVolume pack_volume(const Volume& floats, Scheduler& scheduler, float darkest_lux) {
    const IsValid is_valid = [&](std::size_t i) { return floats.layout.valid(i); };
    EncodedVolume result{{floats.name, floats.layout, {}, floats.bricks, floats.border}};
    result.quantization = ProbePacker(floats.light.floats, is_valid, scheduler, {darkest_lux})
                              .pack(floats.light, is_valid, result.volume.light, scheduler);
    return result;
}

std::shared_ptr<const Bricks> pack_bricks(const Bricks& floats, Scheduler& scheduler) {
    std::vector<RadianceSh> all;
    for (const auto& region : floats.regions) {
        for (std::size_t i = 0; i < region->light.size(); ++i) {
            if (region->layout.valid(i)) all.push_back(region->light[i]);
        }
    }
    const IsValid any = [](std::size_t) { return true; };
    const ProbePacker packer(all, any, scheduler);
    std::vector<std::shared_ptr<const BrickRegion>> regions;
    for (const auto& region : floats.regions) {
        BrickRegion packed{region->bricks, region->layout, {}, region->nodes};
        packer.pack(region->light, any, packed.light, scheduler);
        regions.push_back(std::make_shared<BrickRegion>(std::move(packed)));
    }
    return std::make_shared<Bricks>(floats.table, std::move(regions));
}

EncodedVolume encode_volume(std::string name, const ProbeLayout& layout, VolumeLight traced, Encoding encoding,
                            Scheduler& scheduler, float darkest_lux) {
    fill_untraced(layout, traced).run();
    EncodedVolume result{{std::move(name), layout, std::move(traced)}};
    if (encoding == Encoding::packed32) result = pack_volume(result.volume, scheduler, darkest_lux);
    result.moved_probes = layout.leak ? layout.leak->moved.size() : 0;
    for (std::size_t i = 0; i < layout.grid.size(); ++i) {
        result.untraced_probes += layout.sites[i].kind != SiteKind::traced;
        result.unlit_probes += layout.sites[i].kind == SiteKind::unlit;
    }
    return result;
}

}  // namespace libprobe::bake
