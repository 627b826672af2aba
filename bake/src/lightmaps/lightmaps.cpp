#include "lightmaps/lightmaps.hpp"

#include "atlas/side.hpp"
#include "atlas/vertex_data.hpp"
#include "core/lightmap_chunks.hpp"
#include "io/warnings.hpp"
#include "lightmaps/page_encoding.hpp"
#include "lightmaps/seams.hpp"
#include "lightmaps/texel_gather.hpp"
#include "receiver/occlusion.hpp"
#include "schedule/fingerprint.hpp"

namespace libprobe::bake {
namespace {

/// For the forecast: the last filter, the seams and the audit take about as long as this many rays a texel.
constexpr double finishing_rays = 15;

class LightmapReceiver final : public Receiver {
public:
    LightmapReceiver(const BakeContext& context, const LightmapSettings& settings)
        : bake_(context), settings_(settings) {
        // Medians of real levels.
        constexpr double unwrap_rays = 30e6, usual_texels = 8e5;
        bake_.supervisor.expect(unwrap_stage, unwrap_rays);
        expect_texels(usual_texels);
    }

    std::vector<Viewpoint> place() override {
        atlas_ = make_atlas(space_, settings_, bake_.supervisor);
        texels_ = find_texels(space_, atlas_, bake_.supervisor);
        bake_.supervisor.finish_step("unwrap");
        bake_.supervisor.expect(unwrap_stage, 0);
        expect_texels(static_cast<double>(texels_.all.size()));

        // A group of texels takes about the rays of one probe. But it lies against few cells, whose noise shows as
        // a blotch over a whole corner.
        constexpr float tolerance = 0.25f;
        std::vector<Viewpoint> viewpoints;
        for (const auto& [first, end] : texels_.patches) {
            for (std::uint32_t i = first; i < end; i += Texels::group_size) {
                const Texel& texel = texels_.all[i];
                if (texel.is_hidden != 0) continue;
                const Ray up{to_eigen(texel.perch), to_eigen(texel.normal), feeler_texels * texel.size};
                const auto hit = space_.geometry.intersect(up, Surfaces::all);
                viewpoints.push_back(
                    {to_vec3(up.origin + up.direction * (hit ? hit->distance : up.length) / 2), 1, tolerance});
            }
        }
        return viewpoints;
    }

    Gathering gather(const LightPass& pass) override {
        const SharedLight* shared = pass.shared;
        const TexelQuality quality{shared != nullptr ? shared->gather_quality().error : bake_.plan.quality.error,
                                   bake_.plan.quality.max_samples,
                                   pass.darkest_lux(),
                                   settings_.directional,
                                   lightmap_seed(pass.bake.settings),
                                   pass.share};
        if (pass.zone != nullptr)
            in_zone_ = texels_where(texels_, [&](const Texel& texel) { return pass.reaches(texel.perch); });
        gather_.emplace(shared != nullptr ? shared->surfaces() : SurfaceLight{pass.bake.world.tracer(), no_cells_},
                        space_, atlas_, texels_of(pass), quality);
        return {gather_->first_round()};
    }

    void refine(const LightPass& pass) override {
        TexelGather& gather = gather_.value();
        gather
            .finish([this](double rays) {
                bake_.supervisor.expect(lightmap_stage,
                                        rays + finishing_rays * static_cast<double>(texels_.all.size()));
            })
            .run(bake_.supervisor);
        std::vector<Canvas> canvases = paint(gather, texels_of(pass));
        const auto stored = [&](const Texel& texel) {
            const Canvas& canvas = canvases[atlas_.charts[texel.chart].page];
            return canvas.lux(canvas.index(texel.x, texel.y));
        };
        const float gather_error = gather.audit(stored, bake_.supervisor);
        const float solve_error = pass.shared != nullptr ? pass.shared->error() : 0;
        const float error = std::hypot(gather_error, solve_error);
        if (error >= std::hypot(report_.gather_error, report_.solve_error))
            report_.gather_error = gather_error, report_.solve_error = solve_error;
        report_.rays += gather.rays();
        gather_.reset();
        if (pass.groups == nullptr) {
            canvases_ = std::move(canvases);
            darkest_lux_ = pass.darkest_lux();
        } else {
            pass.groups->reports[pass.source].lightmap_error = error;
            pass.groups->reports[pass.source].texels = texels_of(pass).all.size();
            add_layers(pass, std::move(canvases));
        }
        bake_.supervisor.finish_step("lightmaps");
        bake_.supervisor.expect(lightmap_stage, 0);
    }

    void encode() override {
        double squared_error = 0, texels = 0;
        for (Canvas& canvas : canvases_) {
            EncodedPage encoded = encode_page(std::move(canvas), settings_, darkest_lux_, bake_.supervisor);
            squared_error += encoded.squared_error, texels += encoded.texels;
            baked_->pages.push_back(std::move(encoded.page));
        }
        report_.encoding_error = texels > 0 ? static_cast<float>(std::sqrt(squared_error / texels)) : 0;
        if (const Occlusion occlusion(bake_.world); !occlusion.empty()) add_occlusion(occlusion);
        add_vertex_data(space_.geometry.scene(), atlas_, *baked_);
        baked_->geometry_hash = geometry_hash(space_.geometry.scene());
        bake_.supervisor.finish_step("encode");
    }

    void write(BakedLevel& level, Report& report) override {
        level.lightmaps = baked_;
        report.lightmaps = describe();
        report.diagnostics.insert(report.diagnostics.end(), atlas_.warnings.begin(), atlas_.warnings.end());
        if (atlas_.pages.empty()) {
            warn(report, "no-lightmaps", "lightmaps",
                 "nothing has a lightmap: all of the level moves, is unlit, has opted out, or is too small for "
                 "texels of {:.3g} m. Lower lightmaps.texel_size, or set libprobe_lightmap on its nodes.",
                 atlas_.texel_size);
        }
    }

private:
    void expect_texels(double texels) const {
        // Real levels take 90 to 830 at the default error, and some tens however rough the bake is.
        constexpr double least_rays = 30, usual_rays = 280;
        bake_.supervisor.expect(lightmap_stage, texels * (least_rays + usual_rays * bake_.effort()));
    }

    [[nodiscard]] const Texels& texels_of(const LightPass& pass) const { return pass.zone ? in_zone_ : texels_; }

    /// With all texels known, and 0.
    [[nodiscard]] std::vector<Canvas> zeroed(int values) const {
        std::vector<Canvas> canvases = blank_canvases(atlas_, values);
        for (const Texel& texel : texels_.all) {
            Canvas& canvas = canvases[atlas_.charts[texel.chart].page];
            canvas.is_known[canvas.index(texel.x, texel.y)] = true;
        }
        return canvases;
    }

    [[nodiscard]] auto values_of(std::vector<Canvas>& canvases, const Texel& texel) const {
        Canvas& canvas = canvases[atlas_.charts[texel.chart].page];
        return canvas.values.col(canvas.index(texel.x, texel.y));
    }

    [[nodiscard]] std::vector<Canvas> paint(const TexelGather& gather, const Texels& texels) {
        std::vector<Canvas> canvases = zeroed(settings_.directional ? 12 : 3);
        for (std::size_t i = 0; i < texels.all.size(); ++i) {
            auto values = values_of(canvases, texels.all[i]);
            values.head<3>() = to_eigen(gather.lux(i));
            for (Eigen::Index axis = 0; axis < 3 && settings_.directional; ++axis)
                values.segment<3>(3 + 3 * axis) = to_eigen(gather.slopes()[i][axis]);
        }
        std::vector<std::vector<bool>> is_baked;
        for (Canvas& canvas : canvases) {
            is_baked.push_back(canvas.is_known);
            fill_gutters(canvas);
        }
        if (!seams_) seams_ = find_seams(space_, atlas_, bake_.supervisor);
        stitch(*seams_, is_baked, canvases);
        return canvases;
    }

    /// Keeps the light of one source, and adds it to the default mix.
    void add_layers(const LightPass& pass, std::vector<Canvas> canvases) {
        LightGroups& groups = pass.groups->stored;
        groups.pages.resize(canvases.size(), std::vector<Layers>(settings_.mips + 1));
        if (canvases_.empty()) canvases_ = zeroed(settings_.directional ? 12 : 3);
        const Color weight = to_eigen(groups.weights[pass.source]);
        darkest_lux_ = std::max(darkest_lux_, mean(weight) * pass.darkest_lux());
        LightmapSettings exact = settings_;
        exact.format = LightmapFormat::rgb9e5;
        for (std::size_t i = 0; i < canvases.size(); ++i) {
            Eigen::ArrayXXf& values = canvases[i].values;
            if ((values == 0).all()) continue;
            for (Eigen::Index row = 0; row < values.rows(); ++row)
                canvases_[i].values.row(row) += values.row(row) * weight[row % 3];
            const LightmapPage page = encode_page(std::move(canvases[i]), exact, 0, bake_.supervisor).page;
            pass.groups->reports[pass.source].bytes += add_page_layers(page, pass.source, groups.pages[i]);
        }
    }

    void add_occlusion(const Occlusion& occlusion) {
        constexpr std::uint32_t rays_per_site = 8, texels_per_task = 1024;
        const auto measured =
            map_items(bake_.supervisor, "tracing occlusion", texels_.all.size(), texels_per_task, [&](std::size_t i) {
                const PlacedChart& chart = atlas_.charts[texels_.all[i].chart];
                const Side side(space_.geometry, chart.instance, chart.is_back);
                std::array<float, 4> shares{};
                for (const auto& [triangle, u, v, weight] : texels_.all[i].sites) {
                    if (weight > 0)
                        Eigen::Array4f::Map(shares.data()) +=
                            weight * occlusion.at(side.at(triangle, u, v).position, rays_per_site);
                }
                return shares;
            });
        std::vector<Canvas> canvases = zeroed(4);
        for (std::size_t i = 0; i < measured.size(); ++i)
            values_of(canvases, texels_.all[i]) = Eigen::Array4f::Map(measured[i].data());
        for (std::size_t i = 0; i < canvases.size(); ++i) {
            fill_gutters(canvases[i]);
            baked_->pages[i].occlusion = encode_occlusion(std::move(canvases[i]), settings_.mips);
        }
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
    Texels texels_, in_zone_;
    std::optional<std::vector<Seam>> seams_;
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
