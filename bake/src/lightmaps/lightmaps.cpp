#include "lightmaps/lightmaps.hpp"

#include <fmt/core.h>

#include "atlas/vertex_data.hpp"
#include "core/lightmap_chunks.hpp"
#include "lightmaps/page_encoding.hpp"
#include "lightmaps/seams.hpp"
#include "lightmaps/texel_gather.hpp"
#include "schedule/fingerprint.hpp"

namespace libprobe::bake {
namespace {

class LightmapReceiver final : public Receiver {
public:
    LightmapReceiver(const BakeContext& context, const LightmapSettings& settings)
        : bake_(context), settings_(settings) {}

    std::vector<Viewpoint> place() override {
        atlas_ = make_atlas(space_, settings_, bake_.supervisor);
        texels_ = find_texels(space_, atlas_, bake_.supervisor);
        bake_.supervisor.finish_step("unwrap");

        // A group of texels takes about the rays of one probe.
        std::vector<Viewpoint> viewpoints;
        for (const auto& [first, end] : texels_.patches) {
            for (std::uint32_t i = first; i < end; i += Texels::group_size) {
                const Texel& texel = texels_.all[i];
                if (texel.is_hidden != 0) continue;
                const Ray up{to_eigen(texel.perch), to_eigen(texel.normal), feeler_texels * texel.size};
                const auto hit = space_.geometry.intersect(up, Surfaces::all);
                viewpoints.push_back({to_vec3(up.origin + up.direction * (hit ? hit->distance : up.length) / 2)});
            }
        }
        return viewpoints;
    }

    Gathering gather(const SharedLight* shared) override {
        TexelQuality quality{bake_.plan.quality.error, bake_.plan.quality.max_samples, 0, settings_.directional,
                             lightmap_seed(bake_.settings)};
        if (shared != nullptr) {
            quality.error = shared->gather_quality().error;
            quality.darkest_lux = darkest_lux_ = shared->darkest_lux();
            report_.solve_error = shared->error();
        }
        gather_.emplace(shared != nullptr ? shared->surfaces() : SurfaceLight{bake_.world.tracer(), no_cells_}, space_,
                        atlas_, texels_, quality);
        return {gather_->first_round()};
    }

    void refine(const SharedLight* /*shared*/) override {
        TexelGather& gather = gather_.value();
        gather.finish().run(bake_.supervisor);
        paint(gather);
        report_.gather_error = gather.audit(
            [this](const Texel& texel) { return canvas_of(texel).lux(canvas_of(texel).index(texel.x, texel.y)); },
            bake_.supervisor);
        report_.rays = gather.rays();
        gather_.reset();
        bake_.supervisor.finish_step("lightmaps");
    }

    void encode() override {
        double squared_error = 0, texels = 0;
        for (Canvas& canvas : canvases_) {
            EncodedPage encoded = encode_page(std::move(canvas), settings_, darkest_lux_, bake_.supervisor);
            squared_error += encoded.squared_error, texels += encoded.texels;
            baked_->pages.push_back(std::move(encoded.page));
        }
        report_.encoding_error = texels > 0 ? static_cast<float>(std::sqrt(squared_error / texels)) : 0;
        add_vertex_data(space_.geometry.scene(), atlas_, *baked_);
        baked_->geometry_hash = geometry_hash(space_.geometry.scene());
        baked_->excluded_nodes = bake_.settings.exclude_nodes;
        bake_.supervisor.finish_step("encode");
    }

    void write(BakedLevel& level, Report& report) override {
        level.lightmaps = baked_;
        report.lightmaps = describe();
        report.warnings.insert(report.warnings.end(), atlas_.warnings.begin(), atlas_.warnings.end());
        if (atlas_.pages.empty()) {
            report.warnings.push_back(
                fmt::format("nothing has a lightmap: all of the level moves, has opted out, or is too small for texels "
                            "of {:.3g} m. "
                            "Lower lightmaps.texel_size, or set libprobe_lightmap on its nodes.",
                            atlas_.texel_size));
        }
    }

private:
    Canvas& canvas_of(const Texel& texel) { return canvases_[atlas_.charts[texel.chart].page]; }

    void paint(const TexelGather& gather) {
        canvases_ = blank_canvases(atlas_, settings_.directional);
        for (std::size_t i = 0; i < texels_.all.size(); ++i) {
            Canvas& canvas = canvas_of(texels_.all[i]);
            const int index = canvas.index(texels_.all[i].x, texels_.all[i].y);
            canvas.is_known[index] = true;
            canvas.values.col(index).head<3>() = to_eigen(gather.lux(i));
            for (Eigen::Index axis = 0; axis < 3 && settings_.directional; ++axis)
                canvas.values.col(index).segment<3>(3 + 3 * axis) = to_eigen(gather.slopes()[i][axis]);
        }
        std::vector<std::vector<bool>> is_baked;
        for (Canvas& canvas : canvases_) {
            is_baked.push_back(canvas.is_known);
            fill_gutters(canvas);
        }
        stitch(find_seams(space_, atlas_, bake_.supervisor), is_baked, canvases_);
    }

    [[nodiscard]] LightmapReport describe() const {
        LightmapReport report = report_;
        report.texel_size = atlas_.texel_size;
        report.pages = atlas_.pages;
        for (const Object& object : atlas_.objects) report.instances += object.instances.size();
        report.charts = atlas_.charts.size();
        report.wall_cuts = atlas_.wall_cuts;
        report.texels = texels_.all.size();
        report.coverage = atlas_.coverage();
        double area = 0, coarser_area = 0;
        for (const Texel& texel : texels_.all) {
            const double own = double{texel.cover} * texel.size * texel.size;
            area += own;
            if (atlas_.charts[texel.chart].is_coarse) coarser_area += own;
        }
        report.area = static_cast<float>(area);
        report.coarser_area = static_cast<float>(coarser_area);
        ByteWriter bytes;
        write_lightmap_layout(*baked_, bytes);
        for (const LightmapPage& page : baked_->pages) write_lightmap_page(page, bytes);
        report.bytes = bytes.bytes().size();
        report.rms_error = std::hypot(report.gather_error, report.solve_error, report.encoding_error);
        report.left_to_probes = atlas_.left_to_probes;
        return report;
    }

    BakeContext bake_;
    LightmapSettings settings_;
    Space space_ = bake_.world.space();
    /// For Transport::paths: a ray that finds no cell goes on as a whole path.
    CellMap no_cells_{std::vector<Spot>()};
    float darkest_lux_ = 0;
    Atlas atlas_;
    Texels texels_;
    std::optional<TexelGather> gather_;
    std::vector<Canvas> canvases_;
    std::shared_ptr<BakedLightmaps> baked_ = std::make_shared<BakedLightmaps>();
    LightmapReport report_;
};

}  // namespace

std::unique_ptr<Receiver> lightmaps(const BakeContext& context, const LightmapSettings& settings) {
    return std::make_unique<LightmapReceiver>(context, settings);
}

}  // namespace libprobe::bake
