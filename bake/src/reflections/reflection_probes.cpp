#include "reflections/reflection_probes.hpp"

#include "core/bytes.hpp"
#include "core/cubemap_mix.hpp"
#include "core/rgb9e5.hpp"
#include "io/warnings.hpp"
#include "reflections/kept_reflections.hpp"
#include "reflections/stage_names.hpp"

namespace libprobe::bake {
namespace {

/// Where a group gives less than this share of the light near its lamps, its cubemap is smaller, and this much rougher.
constexpr float faint_share = 1.0f / 16, faint_error = 2;

Bytes reflection_to_bytes(const BakedReflection& baked) {
    ByteWriter writer;
    write_warnings(baked.warnings, writer);
    writer.write(baked.blocks.error), writer.write(static_cast<std::uint32_t>(baked.blocks.words.size()));
    writer.write_array(baked.blocks.words);
    write_reflection_probe(*baked.probe, writer);
    return writer.take();
}

BakedReflection reflection_from_bytes(std::span<const std::byte> bytes) {
    ByteReader reader(bytes);
    BakedReflection baked;
    baked.warnings = read_warnings(reader);
    baked.blocks.error = reader.read<float>();
    baked.blocks.words = reader.read_array<std::uint32_t>(reader.read<std::uint32_t>());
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
        if (bake_.rebake != nullptr) kept_.emplace(bake_);
        placements_ = bake_.plan.reflection_probes ? *bake_.plan.reflection_probes : choose_placements();
        bake_.supervisor.finish_step("reflections");
        expect(placements_);
        std::vector<Viewpoint> viewpoints(placements_.size());
        std::ranges::transform(placements_, viewpoints.begin(), viewpoint_of);
        return viewpoints;
    }

    void find_stale(const LightPass& pass, std::vector<Viewpoint>& viewpoints) override {
        choose_captures(pass);
        std::vector<CubemapName> names;
        names.reserve(captures_.size());
        for (const Capture& capture : captures_) names.push_back(name_of(pass, capture));
        const std::vector<KeptReflections::Kept> kept = kept_.value().keep(pass, names);
        std::vector<float> stale_shares(placements_.size());
        tasks_.clear();
        for (std::size_t i = 0; i < captures_.size(); ++i) {
            Capture& capture = captures_[i];
            if (kept[i].blocks.any()) capture.baked = reflection_from_bytes(kept[i].bytes);
            capture.kept = {capture.baked.probe, kept[i].blocks};
            if (!kept[i].blocks.all()) tasks_.push_back(i);
            stale_shares[capture.probe] = std::max(stale_shares[capture.probe],
                                                   1 - static_cast<float>(kept[i].blocks.count()) / KeptView::blocks);
        }
        if (pass.changes.empty()) return;
        viewpoints.clear();
        for (std::size_t i = 0; i < placements_.size(); ++i) {
            if (stale_shares[i] > 0 && pass.reaches(placements_[i].position))
                viewpoints.emplace_back(viewpoint_of(placements_[i])).weight *= stale_shares[i];
        }
    }

    Gathering gather(const LightPass& pass) override {
        if (!kept_) choose_captures(pass);
        const auto run = [this, &pass](std::size_t task, Scheduler& machine) {
            bake_.supervisor.finish_step("trace");
            const Capture& capture = captures_[tasks_[task]];
            expect(std::span(placements_).subspan(capture.probe), pass.sources.size());
            ReflectionPlacement placement = placements_[capture.probe];
            if (capture.strength != Strength::full) placement.resolution = faint_resolution(placement.resolution);
            const LitLevel level = pass.level.only(capture.source);
            BakedReflection baked = bake_reflection_probe(
                *level.tracers[0], placement, reflection_probe_seed(pass.bake.settings, capture.probe),
                bake_.plan.reflection_error * (capture.strength == Strength::full ? 1 : faint_error), machine,
                level.cache, capture.kept);
            baked.blocks = blocks_of(*baked.probe, machine);
            bake_.supervisor.finish_step("reflections");
            return reflection_to_bytes(baked);
        };
        const auto accept = [this, &pass](std::size_t task, std::span<const std::byte> bytes) {
            Capture& capture = captures_[tasks_[task]];
            capture.baked = reflection_from_bytes(bytes);
            if (kept_) kept_->replace(name_of(pass, capture), bytes);
        };
        return {.large{tasks_.size(), run, accept}};
    }

    void refine(const LightPass& pass) override {
        expect({});
        baked_.resize(placements_.size());
        groups_ = pass.groups;
        if (groups_ != nullptr) groups_->stored.cubemaps.resize(placements_.size());
        for (Capture& capture : std::exchange(captures_, {})) {
            if (groups_ != nullptr && capture.strength != Strength::none)
                add_layer(pass.sources[capture.source], capture);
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
            baked_[i].blocks = blocks_of(probe, bake_.supervisor);
            baked_[i].probe = std::make_shared<ReflectionProbe>(std::move(probe));
        }
    }

    void write(BakedLevel& level, Report& report) override {
        report.reflection_probes = placements_;
        if (kept_) kept_->save();
        for (BakedReflection& baked : baked_) {
            const auto probe = std::make_shared<ReflectionProbe>(*std::exchange(baked.probe, nullptr));
            probe->blocks = std::move(baked.blocks.words);
            level.reflection_probes.push_back(probe);
            report.reflection_encoding_error = std::max(report.reflection_encoding_error, baked.blocks.error);
            report.reflection_error = std::hypot(bake_.plan.reflection_error, report.reflection_encoding_error);
            report.diagnostics.insert(report.diagnostics.end(), baked.warnings.begin(), baked.warnings.end());
        }
    }

private:
    /// Of a source's light at a probe.
    enum class Strength : std::uint32_t { none, faint, full };

    struct Capture {
        std::size_t probe;
        std::uint32_t source;  ///< Of the pass.
        Strength strength;
        BakedReflection baked;
        KeptView kept;
    };

    [[nodiscard]] CubemapBlocks blocks_of(const ReflectionProbe& probe, Scheduler& scheduler) const {
        return bake_.settings.reflection_format == LightmapFormat::bc6h ? encode_cubemap(probe, scheduler)
                                                                        : CubemapBlocks{};
    }

    void expect(std::span<const ReflectionPlacement> to_come, std::size_t sources = 1) const {
        // For each texel of a face: six faces, two or three rays each, and about as long again to filter them.
        constexpr double usual_rays = 80;
        double texels = 0;
        for (const ReflectionPlacement& probe : to_come) texels += std::pow(probe.resolution, 2);
        bake_.supervisor.expect(reflection_trace_stage, usual_rays * texels * static_cast<double>(sources));
    }

    [[nodiscard]] std::vector<ReflectionPlacement> choose_placements() {
        const auto choose = [this] {
            return place_reflection_probes(bake_.world.tracer(), bake_.plan.auto_reflections, bake_.supervisor,
                                           bake_.settings.preview);
        };
        return kept_ ? kept_->placements(choose) : choose();
    }

    [[nodiscard]] CubemapName name_of(const LightPass& pass, const Capture& capture) const {
        return {pass, placements_[capture.probe], capture.source, capture.strength == Strength::full};
    }

    /// The first pass takes all, since a probe needs its depths even where no light ever falls.
    void choose_captures(const LightPass& pass) {
        std::vector strengths(placements_.size(), Strength::full);
        if (pass.zone != nullptr) {
            strengths = map_items(bake_.supervisor, "following photons", placements_.size(), 1,
                                  [&](std::size_t i) { return strength_at(pass, placements_[i].position); });
        }
        tasks_.clear();
        for (std::size_t i = 0; i < placements_.size(); ++i) {
            if (strengths[i] == Strength::none && !baked_.empty()) continue;
            for (std::uint32_t source = 0; source < pass.sources.size(); ++source)
                tasks_.push_back(captures_.size()), captures_.push_back({i, source, strengths[i]});
        }
    }

    [[nodiscard]] static Strength strength_at(const LightPass& pass, const Vec3& position) {
        if (!pass.reaches(position)) return Strength::none;
        constexpr std::uint32_t paths = 4096;
        const TracedProbe probe = trace_probe(*pass.level.tracers[0], to_eigen(position), {0, paths}, 0);
        const float share = mean(mean_irradiance(probe.sh)) / pass.zone->bright_lux();
        return share >= faint_share ? Strength::full : share >= LitZone::edge_share ? Strength::faint : Strength::none;
    }

    void add_layer(std::uint32_t source, const Capture& capture) {
        const ReflectionProbe& probe = *capture.baked.probe;
        float peak = 0;
        for (const std::uint32_t word : probe.texels) peak = std::max(peak, to_eigen(decode_rgb9e5(word)).maxCoeff());
        if (peak == 0) return;
        std::vector<CubemapLayer>& layers = groups_->stored.cubemaps[capture.probe];
        const auto layer = layers.insert(std::ranges::lower_bound(layers, source, {}, &CubemapLayer::source),
                                         {source,
                                          peak * probe.scale,
                                          {.resolution = probe.resolution,
                                           .scale = probe.scale,
                                           .texels = probe.texels,
                                           .blocks = capture.baked.blocks.words}});
        ++groups_->reports[source].reflection_probes;
        groups_->reports[source].bytes += stored_texels(layer->cubemap).size_bytes();
    }

    BakeContext bake_;
    BakedGroups* groups_ = nullptr;
    std::vector<Capture> captures_;   ///< Of the pass under way.
    std::vector<std::size_t> tasks_;  ///< Those of them that are not kept.
    std::optional<KeptReflections> kept_;
    std::vector<ReflectionPlacement> placements_;
    std::vector<BakedReflection> baked_;
};

}  // namespace

std::unique_ptr<Receiver> reflection_probes(const BakeContext& context) {
    return std::make_unique<ReflectionProbes>(context);
}

}  // namespace libprobe::bake
