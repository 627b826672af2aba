#include "probes/light_probes.hpp"

#include <fmt/core.h>

#include <numeric>

#include "encode/encode.hpp"
#include "guard/guard.hpp"
#include "probes/error_tally.hpp"

namespace libprobe::bake {
namespace {

struct ProbeAddress {
    std::uint32_t volume, site;
};

/// An order of `count` tasks that scatters them over the level. Neighbours cost alike and distant probes differ a
/// hundredfold, so only then does the pace so far tell the time left.
std::vector<std::uint32_t> scattered_order(std::size_t count) {
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t i = count; i > 1; --i) std::swap(order[i - 1], order[mix_seed(0, i) % i]);
    return order;
}

class LightProbes final : public Receiver {
public:
    explicit LightProbes(const BakeContext& context) : bake_(context) {}

    std::vector<Viewpoint> place() override {
        for (const PlannedVolume& volume : bake_.plan.volumes) {
            layouts_.push_back(bake_.settings.leak_guard
                                   ? lay_out_probes(bake_.world.space(), volume.grid, bake_.supervisor)
                                   : lattice_layout(volume.grid));
        }
        std::vector<Viewpoint> viewpoints;
        for (std::uint32_t volume = 0; volume < layouts_.size(); ++volume) {
            for (std::uint32_t site = 0; site < layouts_[volume].sites.size(); ++site) {
                if (layouts_[volume].sites[site].kind != SiteKind::traced) continue;
                sites_.push_back({volume, site});
                viewpoints.push_back({position_of(sites_.back())});
            }
        }
        bake_.supervisor.finish_step("guard");
        return viewpoints;
    }

    Gathering gather(const SharedLight* shared) override {
        for (const ProbeLayout& layout : layouts_) light_.emplace_back(layout.sites.size());
        shared_ = shared;
        if (shared != nullptr) form_groups();
        order_ = scattered_order((sites_.size() + group_size_ - 1) / group_size_);
        tallies_.resize(order_.size());
        const auto run = [this](std::size_t task) { return items_to_bytes(gather_group(group_of(task))); };
        const auto accept = [this](std::size_t task, std::span<const std::byte> result) {
            const std::vector<GatheredProbe> probes = bytes_to_items<GatheredProbe>(result);
            const std::span<const ProbeAddress> group = group_of(task);
            for (std::size_t i = 0; i < group.size(); ++i) light_[group[i].volume][group[i].site] = probes[i].traced.sh;
            tallies_[task] =
                ErrorTally(probes, shared_ != nullptr ? shared_->gather_quality().error : bake_.plan.quality.error);
        };
        const auto note_resumed = [this](std::size_t task) { resumed_ += group_of(task).size(); };
        return {.small{"tracing probes", order_.size(), run, accept, note_resumed}};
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
        report.resumed_probes = resumed_;
        ErrorTally total;
        for (const ErrorTally& tally : tallies_) total.add(tally);
        total.write(report);
        if (const float error = std::hypot(report.solve_noise, report.solve_bias);
            error > bake_.plan.quality.error && !report.is_preview) {
            report.warnings.push_back(
                fmt::format("the shared solve stopped at an error of {:.2g}%, over the {:.2g}% that was asked for. "
                            "Raise max_samples or darkest_lux, or set \"transport\": \"paths\".",
                            100 * error, 100 * bake_.plan.quality.error));
        }
    }

private:
    [[nodiscard]] Vec3 position_of(ProbeAddress probe) const {
        return layouts_[probe.volume].sites[probe.site].position;
    }

    void form_groups() {
        std::vector<Vec3> positions;
        positions.reserve(sites_.size());
        for (const ProbeAddress site : sites_) positions.push_back(position_of(site));
        std::vector<ProbeAddress> grouped;
        for (const std::uint32_t i : group_nearby(positions, probes_per_group)) grouped.push_back(sites_[i]);
        sites_ = std::move(grouped);
        group_size_ = probes_per_group;
    }

    [[nodiscard]] std::span<const ProbeAddress> group_of(std::size_t task) const {
        const std::size_t first = order_[task] * group_size_;
        return std::span(sites_).subspan(first, std::min(group_size_, sites_.size() - first));
    }

    [[nodiscard]] std::vector<GatheredProbe> gather_group(std::span<const ProbeAddress> group) const {
        const auto seed_of = [&](ProbeAddress probe) {
            return light_probe_seed(bake_.settings, probe.volume, probe.site);
        };
        if (shared_ == nullptr)
            return {{trace_probe(bake_.world.tracer(), to_eigen(position_of(group[0])), bake_.plan.quality,
                                 seed_of(group[0]))}};
        std::vector<ProbeGather> probes;
        probes.reserve(group.size());
        for (const ProbeAddress probe : group)
            probes.emplace_back(shared_->surfaces(), to_eigen(position_of(probe)), shared_->gather_quality(),
                                seed_of(probe));
        gather_together(probes);
        std::vector<GatheredProbe> results(probes.size());
        std::ranges::transform(probes, results.begin(), &ProbeGather::result);
        return results;
    }

    BakeContext bake_;
    std::vector<ProbeLayout> layouts_;
    const SharedLight* shared_ = nullptr;
    std::vector<ProbeAddress> sites_;  ///< Those to trace. A task takes a run of them.
    std::size_t group_size_ = 1;
    std::vector<std::uint32_t> order_;
    std::vector<std::vector<RadianceSh>> light_;  ///< At each site of each volume.
    std::vector<ErrorTally> tallies_;  ///< For each task, so that no sum depends on the order in which they finish.
    std::uint64_t resumed_ = 0;
    std::vector<EncodedVolume> volumes_;
};

}  // namespace

std::unique_ptr<Receiver> light_probes(const BakeContext& context) {
    return std::make_unique<LightProbes>(context);
}

}  // namespace libprobe::bake
