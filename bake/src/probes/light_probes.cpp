#include "probes/light_probes.hpp"

#include "bricks/refinement.hpp"
#include "bricks/viewpoints.hpp"
#include "encode/encode.hpp"
#include "encode/fill.hpp"
#include "guard/border.hpp"
#include "guard/guard.hpp"
#include "io/warnings.hpp"
#include "probes/probe_layers.hpp"
#include "receiver/occlusion.hpp"
#include "receiver/probe_tracing.hpp"

namespace libprobe::bake {
namespace {

constexpr const char* probe_stage = "tracing probes";

struct ProbeAddress {
    std::uint32_t volume, site;
};

void add_occlusion(const Occlusion& occlusion, Volume& volume, Scheduler& scheduler) {
    constexpr std::uint32_t rays = 32, probes_at_once = 256;
    const auto measure = [&](VolumeLight& light, const std::function<Vec3(std::size_t)>& position) {
        light.occlusion = std::make_shared<std::vector<std::uint32_t>>(
            map_items(scheduler, "tracing occlusion", light.size(), probes_at_once,
                      [&](std::size_t i) { return pack_occlusion(occlusion.at(to_eigen(position(i)), rays)); }));
    };
    measure(volume.light, [&](std::size_t i) { return volume.layout.position(i); });
    if (!volume.bricks) return;
    std::vector<std::shared_ptr<const BrickRegion>> regions;
    for (const auto& plain : volume.bricks->regions) {
        BrickRegion region = *plain;
        measure(region.light, [&](std::size_t i) { return plain->position(volume.bricks->lattice(), i); });
        regions.push_back(std::make_shared<BrickRegion>(std::move(region)));
    }
    volume.bricks = std::make_shared<Bricks>(volume.bricks->table, std::move(regions));
}

class LightProbes final : public Receiver {
public:
    explicit LightProbes(const BakeContext& context) : bake_(context) {
        // Medians of real levels.
        constexpr double guard_rays = 250, probe_rays = 1500;
        const auto probes = static_cast<double>(bake_.plan.report.probes);
        double brick_rays = 0;
        for (const PlannedVolume& volume : bake_.plan.volumes)
            brick_rays += volume.bricks ? usual_brick_rays(*volume.bricks) : 0;
        bake_.supervisor.expect(guard_stage, bake_.settings.leak_guard ? guard_rays * probes : 0);
        bake_.supervisor.expect(probe_stage, probe_rays * probes * bake_.effort());
        bake_.supervisor.expect(refine_stage, brick_rays);
    }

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
        bake_.supervisor.expect(guard_stage, 0);
        return viewpoints;
    }

    Gathering gather(const LightPass& pass) override {
        light_.clear();
        for (const ProbeLayout& layout : layouts_) light_.emplace_back(layout.sites.size());
        std::vector<ProbeSite> sites;
        std::vector<ProbeAddress> reached;
        for (const auto& [volume, site] : sites_) {
            const Vec3& position = layouts_[volume].sites[site].position;
            if (!pass.reaches(position)) continue;
            sites.push_back({position, light_probe_seed(pass.bake.settings, volume, site)});
            reached.push_back({volume, site});
        }
        darkest_lux_ = pass.darkest_lux();
        batch_ =
            std::make_unique<ProbeBatch>(ProbeTracer(pass.bake, pass.shared, bake_.plan.quality), std::move(sites));
        bake_.supervisor.expect(probe_stage, 0);  // One stage, whose own pace tells more.
        return {
            batch_->stage(probe_stage, [this, reached = std::move(reached)](std::size_t i, const RadianceSh& light) {
                light_[reached[i].volume][reached[i].site] = light;
            })};
    }

    void refine(const LightPass& pass) override {
        resumed_ += batch_->resumed();
        tallies_.push_back(batch_->tally());
        batch_.reset();
        for (std::size_t i = 0; i < layouts_.size(); ++i) {
            fill_untraced(layouts_[i], light_[i]).run();
            if (!bake_.plan.volumes[i].bricks) continue;
            refined_.push_back(
                refine_volume(pass, i, {bake_.plan.volumes[i].name, layouts_[i], {.floats = light_[i]}}));
            bake_.supervisor.finish_step("refine");
        }
        bake_.supervisor.expect(refine_stage, 0);
        if (pass.groups == nullptr) return;
        pass.groups->reports[pass.source].rms_error = tallies_.back().rms_error();
        if (!layers_) layers_ = std::make_unique<ProbeLayers>(bake_, layouts_, *pass.groups);
        layers_->add(pass, light_, std::exchange(refined_, {}));
    }

    void encode() override {
        if (layers_) std::exchange(layers_, nullptr)->encode(volumes_, refined_);
        for (std::size_t i = volumes_.size(); i < layouts_.size(); ++i) {
            volumes_.push_back(encode_volume(bake_.plan.volumes[i].name, layouts_[i], std::move(light_[i]),
                                             bake_.settings.encoding, bake_.supervisor, darkest_lux_));
        }
        for (std::size_t i = 0; i < layouts_.size(); ++i) volumes_[i].volume.border = borders_[i];
        for (const Refined& refined : refined_) volumes_[refined.report.volume].volume.bricks = refined.bricks;
        if (const Occlusion occlusion(bake_.world); !occlusion.empty()) {
            for (EncodedVolume& encoded : volumes_) add_occlusion(occlusion, encoded.volume, bake_.supervisor);
        }
        bake_.supervisor.finish_step("encode");
    }

    void write(BakedLevel& level, Report& report) override {
        QuantizationError quantization;
        report.resumed_probes = resumed_;
        report.adaptive.clear();
        for (const Refined& refined : refined_) {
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
        for (const ErrorTally& tally : tallies_) tally.write(report);
        if (const float error = std::hypot(report.solve_noise, report.solve_bias);
            error > bake_.plan.quality.error && !report.is_preview) {
            warn(report, "solve-unfinished", "error",
                 "the shared solve stopped at an error of {:.2g}%, over the {:.2g}% that was asked for. "
                 "Raise max_samples or darkest_lux, or set \"transport\": \"paths\".",
                 100 * error, 100 * bake_.plan.quality.error);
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
    std::vector<ErrorTally> tallies_;  ///< Of each pass.
    std::uint64_t resumed_ = 0;
    std::unique_ptr<ProbeLayers> layers_;         ///< Only with light groups.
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
