#include "lightmaps/kept_atlas.hpp"

#include "atlas/atlas_update.hpp"
#include "schedule/input_hasher.hpp"

namespace libprobe::bake {

template <class Stream>
void transfer(Archive<Stream>& archive, MaybeConst<ProbeLit> auto& left) {
    archive(left.instance, left.reason);
}

template <class Stream>
void transfer(Archive<Stream>& archive, MaybeConst<Warning> auto& warning) {
    archive(warning.code, warning.subject, warning.message);
}

template <class Stream>
void transfer(Archive<Stream>& archive, MaybeConst<Atlas> auto& atlas) {
    archive(atlas.texel_size, atlas.is_graded, atlas.gutter, atlas.wall_reach, atlas.side, atlas.objects, atlas.layouts,
            atlas.tile_places, atlas.pages, atlas.wall_cuts, atlas.left_to_probes, atlas.warnings);
}

Atlas rebake_atlas(const BakeContext& bake, const LightmapSettings& settings) {
    Rebake& rebake = *bake.rebake;
    const Space space = bake.world.space();
    const std::string name = fmt::format("atlas {}", hash_of(settings));
    Atlas atlas;
    float fresh_coverage = 0;
    if (Atlas old; rebake.last.read(name, old, fresh_coverage)) {
        const LevelEdit& edit = *rebake.edit();
        std::vector<std::uint64_t> shapes(edit.earlier().size());
        std::ranges::transform(edit.sketch().keys, shapes.begin(), &LevelSketch::Keys::shape);
        atlas = update_atlas(old,
                             {edit.last_sketch().scene,
                              edit.earlier(),
                              shapes,
                              {*edit.before.geometry, edit.reshaped, edit.after.is_changed}},
                             space, bake.supervisor);
    } else {
        atlas = make_atlas(space, settings, bake.settings.preview, bake.supervisor);
    }
    const auto kept = static_cast<std::uint64_t>(std::ranges::count(atlas.charts, true, &PlacedChart::is_kept));
    const float coverage = atlas.coverage();
    if (kept == 0) fresh_coverage = coverage;
    rebake.report.charts = {atlas.charts.size() - kept, kept};
    rebake.report.atlas_growth = coverage > 0 ? std::max(1.0f, fresh_coverage / coverage) : 1;
    rebake.next.write(name, atlas, fresh_coverage);
    return atlas;
}

}  // namespace libprobe::bake
