#include "probes/light_probes.hpp"

#include "encode/encode.hpp"
#include "guard/guard.hpp"

namespace libprobe::bake {
namespace {

struct ProbeAddress {
    std::uint32_t volume, site;
};

/// The sites to trace, in an order that scatters them over the level. Neighbours cost alike and distant probes differ
/// a hundredfold, so only then does the pace so far tell the time left.
std::vector<ProbeAddress> scattered_sites(const std::vector<ProbeLayout>& layouts) {
    std::vector<ProbeAddress> sites;
    for (std::uint32_t volume = 0; volume < layouts.size(); ++volume) {
        for (std::uint32_t site = 0; site < layouts[volume].sites.size(); ++site) {
            if (layouts[volume].sites[site].kind == SiteKind::traced) sites.push_back({volume, site});
        }
    }
    for (std::size_t i = sites.size(); i > 1; --i) std::swap(sites[i - 1], sites[mix_seed(0, i) % i]);
    return sites;
}

class LightProbes final : public Receiver {
public:
    explicit LightProbes(const BakeContext& context) : bake_(context) {}

    void place() override {
        for (const PlannedVolume& volume : bake_.plan.volumes) {
            layouts_.push_back(bake_.settings.leak_guard
                                   ? lay_out_probes(bake_.world.space(), volume.grid, bake_.supervisor)
                                   : lattice_layout(volume.grid));
        }
        sites_ = scattered_sites(layouts_);
        bake_.supervisor.finish_step("guard");
    }

    Gathering gather() override {
        for (const ProbeLayout& layout : layouts_) light_.emplace_back(layout.sites.size());
        const auto run = [this](std::size_t task) {
            const auto [volume, site] = sites_[task];
            return to_bytes(trace_probe(bake_.world.tracer(), to_eigen(layouts_[volume].sites[site].position),
                                        bake_.plan.quality, light_probe_seed(bake_.settings, volume, site)));
        };
        const auto accept = [this](std::size_t task, std::span<const std::byte> result) {
            const auto probe = from_bytes<TracedProbe>(result);
            light_[sites_[task].volume][sites_[task].site] = probe.sh;
            tally_.add(probe, bake_.plan.quality);
        };
        return {.small{"tracing probes", sites_.size(), run, accept}};
    }

    void encode() override {
        for (std::size_t i = 0; i < layouts_.size(); ++i) {
            volumes_.push_back(encode_volume(bake_.plan.volumes[i].name, layouts_[i], std::move(light_[i]),
                                             bake_.settings.encoding, bake_.supervisor));
        }
        bake_.supervisor.finish_step("encode");
    }

    void write(BakedLevel& level, Report& report) override {
        double measured = 0, summed_error = 0;
        for (EncodedVolume& encoded : volumes_) {
            level.volumes.push_back(std::move(encoded.volume));
            report.moved_probes += encoded.moved_probes;
            report.invalid_probes += encoded.untraced_probes - encoded.unlit_probes;
            report.unlit_probes += encoded.unlit_probes;
            measured += encoded.quantization.probes;
            summed_error += double{encoded.quantization.mean} * encoded.quantization.probes;
            report.p95_quantization_error = std::max(report.p95_quantization_error, encoded.quantization.p95);
        }
        if (measured > 0) report.mean_quantization_error = static_cast<float>(summed_error / measured);
        report.paths = tally_.paths;
        report.rays = tally_.rays;
        report.capped_probes = tally_.capped;
        report.worst_error = tally_.worst_error;
        if (!sites_.empty()) report.rms_error = static_cast<float>(std::sqrt(tally_.squared_errors / sites_.size()));
    }

private:
    struct Tally {
        std::uint64_t paths = 0, rays = 0, capped = 0;
        float worst_error = 0;
        double squared_errors = 0;

        void add(const TracedProbe& probe, const Quality& quality) {
            paths += probe.paths;
            rays += probe.rays;
            capped += quality.error > 0 && probe.error > quality.error ? 1 : 0;
            worst_error = std::max(worst_error, probe.error);
            squared_errors += probe.error * probe.error;
        }
    };

    BakeContext bake_;
    std::vector<ProbeLayout> layouts_;
    std::vector<ProbeAddress> sites_;
    std::vector<std::vector<RadianceSh>> light_;  ///< At each site of each volume.
    Tally tally_;
    std::vector<EncodedVolume> volumes_;
};

}  // namespace

std::unique_ptr<Receiver> light_probes(const BakeContext& context) {
    return std::make_unique<LightProbes>(context);
}

}  // namespace libprobe::bake
