#include "reflections/reflection_probes.hpp"

#include "core/bytes.hpp"
#include "core/mixing.hpp"
#include "core/rgb9e5.hpp"
#include "io/warnings.hpp"
#include "reflections/reflections.hpp"
#include "reflections/stage_names.hpp"

namespace libprobe::bake {
namespace {

/// Where a group gives less than this share of the light near its lamps, its cubemap is smaller, and this much rougher.
constexpr float faint_share = 1.0f / 16, faint_error = 2;

Bytes reflection_to_bytes(const BakedReflection& baked) {
    ByteWriter writer;
    write_warnings(baked.warnings, writer);
    write_reflection_probe(*baked.probe, writer);
    return writer.take();
}

BakedReflection reflection_from_bytes(std::span<const std::byte> bytes) {
    ByteReader reader(bytes);
    BakedReflection baked;
    baked.warnings = read_warnings(reader);
    baked.probe = read_reflection_probe(reader);
    return baked;
}

class ReflectionProbes final : public Receiver {
public:
    explicit ReflectionProbes(const BakeContext& context) : bake_(context) {
        constexpr std::size_t usual_count = 4;
        const std::vector<ReflectionPlacement> usual(usual_count,
                                                     {.resolution = bake_.plan.auto_reflections.resolution});
        expect(bake_.plan.reflection_probes.value_or(usual));
    }

    std::vector<Viewpoint> place() override {
        placements_ =
            bake_.plan.reflection_probes
                ? *bake_.plan.reflection_probes
                : place_reflection_probes(bake_.world.tracer(), bake_.plan.auto_reflections, bake_.supervisor);
        bake_.supervisor.finish_step("reflections");
        expect(placements_);
        std::vector<Viewpoint> viewpoints(placements_.size());
        std::ranges::transform(placements_, viewpoints.begin(), viewpoint_of);
        return viewpoints;
    }

    Gathering gather(const LightPass& pass) override {
        captures_ = choose_captures(pass);
        const auto run = [this, &pass](std::size_t task, Scheduler& machine) {
            bake_.supervisor.finish_step("trace");
            const Capture& capture = captures_[task];
            expect(std::span(placements_).subspan(capture.probe));
            ReflectionPlacement placement = placements_[capture.probe];
            if (capture.strength != Strength::full) placement.resolution = faint_resolution(placement.resolution);
            const BakedReflection baked = bake_reflection_probe(
                pass.bake.world.tracer(), placement, reflection_probe_seed(pass.bake.settings, capture.probe),
                bake_.plan.reflection_error * (capture.strength == Strength::full ? 1 : faint_error), machine,
                pass.shared != nullptr ? std::optional(pass.shared->surfaces()) : std::nullopt);
            bake_.supervisor.finish_step("reflections");
            return reflection_to_bytes(baked);
        };
        const auto accept = [this](std::size_t task, std::span<const std::byte> bytes) {
            captures_[task].baked = reflection_from_bytes(bytes);
        };
        return {.large{captures_.size(), run, accept}};
    }

    void refine(const LightPass& pass) override {
        expect({});
        baked_.resize(placements_.size());
        groups_ = pass.groups;
        if (groups_ != nullptr) groups_->stored.cubemaps.resize(placements_.size());
        for (Capture& capture : std::exchange(captures_, {})) {
            if (groups_ != nullptr && capture.strength != Strength::none) add_layer(pass.source, capture);
            // Its warnings are surer in more light.
            if (!baked_[capture.probe].probe || capture.strength == Strength::full)
                baked_[capture.probe] = std::move(capture.baked);
        }
    }

    /// Each task has encoded its own probe, since the floats are too large to save or to send.
    void encode() override {
        for (std::size_t i = 0; groups_ != nullptr && i < baked_.size(); ++i) {
            ReflectionProbe probe = *baked_[i].probe;
            probe.resolution = std::max(placements_[i].resolution, min_reflection_resolution);
            const CubemapMix mix(groups_->stored.cubemaps[i], groups_->stored.weights, probe);
            for (const Run& run : all_runs(probe.texels.size())) mix.mix(run);
            baked_[i].probe = std::make_shared<ReflectionProbe>(std::move(probe));
        }
    }

    void write(BakedLevel& level, Report& report) override {
        report.reflection_probes = placements_;
        for (BakedReflection& baked : baked_) {
            level.reflection_probes.push_back(std::move(baked.probe));
            report.diagnostics.insert(report.diagnostics.end(), baked.warnings.begin(), baked.warnings.end());
        }
    }

private:
    /// Of a source's light at a probe.
    enum class Strength : std::uint32_t { none, faint, full };

    struct Capture {
        std::size_t probe;
        Strength strength;
        BakedReflection baked;
    };

    void expect(std::span<const ReflectionPlacement> to_come) const {
        // For each texel of a face: six faces, two or three rays each, and about as long again to filter them.
        constexpr double usual_rays = 80;
        double texels = 0;
        for (const ReflectionPlacement& probe : to_come) texels += std::pow(probe.resolution, 2);
        bake_.supervisor.expect(reflection_trace_stage, usual_rays * texels);
    }

    /// The first pass takes all, since a probe needs its depths even where no light ever falls.
    [[nodiscard]] std::vector<Capture> choose_captures(const LightPass& pass) const {
        std::vector strengths(placements_.size(), Strength::full);
        if (pass.zone != nullptr) {
            strengths = map_items(bake_.supervisor, "following photons", placements_.size(), 1,
                                  [&](std::size_t i) { return strength_at(pass, placements_[i].position); });
        }
        std::vector<Capture> captures;
        for (std::size_t i = 0; i < placements_.size(); ++i) {
            if (strengths[i] != Strength::none || baked_.empty()) captures.push_back({i, strengths[i]});
        }
        return captures;
    }

    [[nodiscard]] static Strength strength_at(const LightPass& pass, const Vec3& position) {
        if (!pass.reaches(position)) return Strength::none;
        constexpr std::uint32_t paths = 4096;
        const TracedProbe probe = trace_probe(pass.bake.world.tracer(), to_eigen(position), {0, paths}, 0);
        const float share = pi * sh_y0 * mean(to_eigen(probe.sh.c[0])) / pass.zone->bright_lux();
        return share >= faint_share ? Strength::full : share >= LitZone::edge_share ? Strength::faint : Strength::none;
    }

    void add_layer(std::uint32_t source, const Capture& capture) {
        const ReflectionProbe& probe = *capture.baked.probe;
        float peak = 0;
        for (const std::uint32_t word : probe.texels) peak = std::max(peak, to_eigen(decode_rgb9e5(word)).maxCoeff());
        if (peak == 0) return;
        groups_->stored.cubemaps[capture.probe].push_back(
            {source,
             peak * probe.scale,
             {.resolution = probe.resolution, .scale = probe.scale, .texels = probe.texels}});
        ++groups_->reports[source].reflection_probes;
        groups_->reports[source].bytes += std::span(probe.texels).size_bytes();
    }

    BakeContext bake_;
    BakedGroups* groups_ = nullptr;
    std::vector<Capture> captures_;  ///< Of the pass under way.
    std::vector<ReflectionPlacement> placements_;
    std::vector<BakedReflection> baked_;
};

}  // namespace

std::unique_ptr<Receiver> reflection_probes(const BakeContext& context) {
    return std::make_unique<ReflectionProbes>(context);
}

}  // namespace libprobe::bake
