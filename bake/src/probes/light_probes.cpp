#include "probes/light_probes.hpp"

#include <fmt/core.h>

#include "bricks/refinement.hpp"
#include "bricks/viewpoints.hpp"
#include "encode/encode.hpp"
#include "encode/fill.hpp"
#include "guard/border.hpp"
#include "guard/guard.hpp"
#include "receiver/probe_tracing.hpp"

namespace libprobe::bake {
namespace {

struct ProbeAddress {
    std::uint32_t volume, site;
};

class LightProbes final : public Receiver {
public:
    explicit LightProbes(const BakeContext& context) : bake_(context) {}

    std::vector<Viewpoint> place() override {
        std::vector<Viewpoint> viewpoints;
        for (std::uint32_t volume = 0; volume < bake_.plan.volumes.size(); ++volume) {
            const Grid& grid = bake_.plan.volumes[volume].grid;
            const ProbeLayout& layout = layouts_.emplace_back(
                bake_.settings.leak_guard ? lay_out_probes(bake_.world.space(), grid, bake_.supervisor)
                                          : lattice_layout(grid));
            for (std::uint32_t site = 0; site < layout.sites.size(); ++site) {
                if (layout.sites[site].kind != SiteKind::traced) continue;
                sites_.push_back({volume, site});
                viewpoints.push_back({layout.sites[site].position});
            }
            std::ranges::copy(brick_viewpoints(bake_, volume), std::back_inserter(viewpoints));
            borders_.push_back(border_of(grid));
        }
        bake_.supervisor.finish_step("guard");
        return viewpoints;
    }

    Gathering gather(const SharedLight* shared) override {
        for (const ProbeLayout& layout : layouts_) light_.emplace_back(layout.sites.size());
        std::vector<ProbeSite> sites;
        sites.reserve(sites_.size());
        for (const auto& [volume, site] : sites_)
            sites.push_back({layouts_[volume].sites[site].position, light_probe_seed(bake_.settings, volume, site)});
        if (shared != nullptr) darkest_lux_ = shared->darkest_lux();
        batch_ = std::make_unique<ProbeBatch>(ProbeTracer(bake_, shared, bake_.plan.quality), std::move(sites));
        return {batch_->stage("tracing probes", [this](std::size_t i, const RadianceSh& light) {
            light_[sites_[i].volume][sites_[i].site] = light;
        })};
    }

    void refine(const SharedLight* shared) override {
        for (std::size_t i = 0; i < layouts_.size(); ++i) {
            if (!bake_.plan.volumes[i].bricks) continue;
            fill_untraced(layouts_[i], light_[i]).run();
            refined_.push_back(
                refine_volume(bake_, shared, i, {bake_.plan.volumes[i].name, layouts_[i], {.floats = light_[i]}}));
            bake_.supervisor.finish_step("refine");
        }
    }

    void encode() override {
        for (std::size_t i = 0; i < layouts_.size(); ++i) {
            volumes_.push_back(encode_volume(bake_.plan.volumes[i].name, layouts_[i], std::move(light_[i]),
                                             bake_.settings.encoding, bake_.supervisor, darkest_lux_));
            volumes_.back().volume.border = borders_[i];
        }
        bake_.supervisor.finish_step("encode");
    }

    void write(BakedLevel& level, Report& report) override {
        QuantizationError quantization;
        report.resumed_probes = batch_->resumed();
        report.adaptive.clear();
        for (const Refined& refined : refined_) {
            volumes_[refined.report.volume].volume.bricks = refined.bricks;
            report.adaptive.push_back(refined.report);
            quantization.add(refined.quantization);
        }
        for (EncodedVolume& encoded : volumes_) {
            level.volumes.push_back(std::make_shared<Volume>(std::move(encoded.volume)));
            report.moved_probes += encoded.moved_probes;
            report.invalid_probes += encoded.untraced_probes - encoded.unlit_probes;
            report.unlit_probes += encoded.unlit_probes;
            quantization.add(encoded.quantization);
        }
        report.mean_quantization_error = quantization.mean;
        report.p95_quantization_error = quantization.p95;
        batch_->tally().write(report);
        if (const float error = std::hypot(report.solve_noise, report.solve_bias);
            error > bake_.plan.quality.error && !report.is_preview) {
            report.warnings.push_back(
                fmt::format("the shared solve stopped at an error of {:.2g}%, over the {:.2g}% that was asked for. "
                            "Raise max_samples or darkest_lux, or set \"transport\": \"paths\".",
                            100 * error, 100 * bake_.plan.quality.error));
        }
    }

private:
    /// Null for a level's only volume, which blends with none.
    [[nodiscard]] std::shared_ptr<const VolumeBorder> border_of(const Grid& grid) const {
        if (!bake_.settings.leak_guard || bake_.plan.volumes.size() == 1) return nullptr;
        const auto border = std::make_shared<VolumeBorder>();
        measure_border(GuardScope(bake_.world.space(), grid), *border).run(bake_.supervisor);
        return border;
    }

    BakeContext bake_;
    std::vector<ProbeLayout> layouts_;
    std::vector<std::shared_ptr<const VolumeBorder>> borders_;
    std::vector<ProbeAddress> sites_;  ///< Those to trace.
    std::unique_ptr<ProbeBatch> batch_;
    std::vector<std::vector<RadianceSh>> light_;  ///< At each site of each volume.
    float darkest_lux_ = 0;
    std::vector<Refined> refined_;
    std::vector<EncodedVolume> volumes_;
};

}  // namespace

std::unique_ptr<Receiver> light_probes(const BakeContext& context) {
    return std::make_unique<LightProbes>(context);
}

}  // namespace libprobe::bake
