#include "pipeline.hpp"

#include "core/baked_level.hpp"
#include "core/file_format.hpp"
#include "encode/encode.hpp"
#include "guard/guard.hpp"
#include "lighting.hpp"
#include "reflections/reflections.hpp"
#include "schedule/thread_scheduler.hpp"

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

std::vector<ProbeLayout> lay_out_volumes(const Geometry& geometry, const Settings& settings, const Plan& plan,
                                         Scheduler& scheduler) {
    const std::vector<Vec3> lamps = gather_lighting(geometry.scene(), settings).lamp_positions();
    std::vector<ProbeLayout> layouts(plan.volumes.size());
    for (std::size_t i = 0; i < layouts.size(); ++i) {
        const Grid& grid = plan.volumes[i].grid;
        layouts[i] = settings.leak_guard ? lay_out_probes(geometry, grid, lamps, scheduler) : lattice_layout(grid);
    }
    return layouts;
}

/// At each site of each volume.
using SiteLight = std::vector<std::vector<RadianceSh>>;

SiteLight trace_probes(const Tracer& tracer, const std::vector<ProbeLayout>& layouts, const Settings& settings,
                       const Quality& quality, const LargeTasks& alongside, Scheduler& scheduler, Report& report) {
    const std::vector<ProbeAddress> sites = scattered_sites(layouts);
    SiteLight light(layouts.size());
    for (std::size_t volume = 0; volume < layouts.size(); ++volume) light[volume].resize(layouts[volume].sites.size());

    double squared_errors = 0;
    const auto run = [&](std::size_t task) {
        const auto [volume, site] = sites[task];
        return to_bytes(trace_probe(tracer, to_eigen(layouts[volume].sites[site].position), quality,
                                    light_probe_seed(settings, volume, site)));
    };
    const auto accept = [&](std::size_t task, std::span<const std::byte> result) {
        const auto probe = from_bytes<TracedProbe>(result);
        light[sites[task].volume][sites[task].site] = probe.sh;
        report.paths += probe.paths;
        report.rays += probe.rays;
        report.capped_probes += quality.error > 0 && probe.error > quality.error ? 1 : 0;
        report.worst_error = std::max(report.worst_error, probe.error);
        squared_errors += probe.error * probe.error;
    };
    scheduler.run_together({"tracing probes", sites.size(), run, accept}, alongside);
    if (!sites.empty()) report.rms_error = static_cast<float>(std::sqrt(squared_errors / sites.size()));
    return light;
}

void encode_volumes(const std::vector<ProbeLayout>& layouts, SiteLight light, const Settings& settings,
                    const Plan& plan, Scheduler& scheduler, BakedLevel& level, Report& report) {
    double measured = 0, summed_error = 0;
    for (std::size_t i = 0; i < layouts.size(); ++i) {
        EncodedVolume encoded =
            encode_volume(plan.volumes[i].name, layouts[i], std::move(light[i]), settings.encoding, scheduler);
        level.volumes.push_back(std::move(encoded.volume));
        report.moved_probes += encoded.moved_probes;
        report.invalid_probes += encoded.untraced_probes - encoded.unlit_probes;
        report.unlit_probes += encoded.unlit_probes;
        measured += encoded.quantization.probes;
        summed_error += double{encoded.quantization.mean} * encoded.quantization.probes;
        report.p95_quantization_error = std::max(report.p95_quantization_error, encoded.quantization.p95);
    }
    if (measured > 0) report.mean_quantization_error = static_cast<float>(summed_error / measured);
}

Bytes reflection_to_bytes(const BakedReflection& baked) {
    ByteWriter writer;
    writer.write(baked.warnings.size());
    for (const std::string& warning : baked.warnings) {
        writer.write(warning.size());
        writer.write_array(warning);
    }
    write_reflection_probe(*baked.probe, writer);
    return writer.take();
}

BakedReflection reflection_from_bytes(std::span<const std::byte> bytes) {
    ByteReader reader(bytes);
    BakedReflection baked;
    baked.warnings.resize(reader.read<std::size_t>());
    for (std::string& warning : baked.warnings) {
        const auto text = reader.read_array<char>(reader.read<std::size_t>());
        warning.assign(text.begin(), text.end());
    }
    baked.probe = read_reflection_probe(reader);
    return baked;
}

/// Tasks that fill `results`. Keeps references to all its arguments.
LargeTasks reflection_tasks(const Tracer& tracer, const Settings& settings,
                            const std::vector<ReflectionPlacement>& placements, Supervisor& supervisor,
                            std::vector<BakedReflection>& results) {
    results.resize(placements.size());
    const auto run = [&](std::size_t i, Scheduler& machine) {
        supervisor.finish_step("trace");
        const BakedReflection baked =
            bake_reflection_probe(tracer, placements[i], reflection_probe_seed(settings, i), settings.error, machine);
        supervisor.finish_step("reflections");
        return reflection_to_bytes(baked);
    };
    const auto accept = [&](std::size_t i, std::span<const std::byte> bytes) {
        results[i] = reflection_from_bytes(bytes);
    };
    return {placements.size(), run, accept};
}

}  // namespace

Baked run_pipeline(const Scene& scene, const Settings& settings, const Plan& plan, Supervisor& supervisor) {
    const Geometry geometry(scene);
    const Tracer tracer(geometry, settings);
    supervisor.finish_step("prepare");

    const std::vector<ProbeLayout> layouts = lay_out_volumes(geometry, settings, plan, supervisor);
    supervisor.finish_step("guard");

    Report report = plan.report;
    if (!plan.reflection_probes)
        report.reflection_probes = place_reflection_probes(tracer, settings.auto_reflections, supervisor);
    supervisor.finish_step("reflections");

    std::vector<BakedReflection> reflections;
    SiteLight light = trace_probes(
        tracer, layouts, settings, plan.quality,
        reflection_tasks(tracer, settings, report.reflection_probes, supervisor, reflections), supervisor, report);
    report.resumed_probes = supervisor.resumed_tasks();
    supervisor.finish_step("trace");

    BakedLevel level;
    encode_volumes(layouts, std::move(light), settings, plan, supervisor, level, report);
    supervisor.finish_step("encode");

    for (BakedReflection& baked : reflections) {
        level.reflection_probes.push_back(std::move(baked.probe));
        report.warnings.insert(report.warnings.end(), baked.warnings.begin(), baked.warnings.end());
    }
    report.seconds = supervisor.seconds();
    return {write_probe_file(level), std::move(report)};
}

Baked bake(const Scene& scene, const Settings& settings, const Execution& execution) {
    const Plan plan = make_plan(scene, settings);
    ThreadScheduler threads(execution.threads);
    if (execution.checkpoint.empty()) {
        Supervisor supervisor(threads, {}, nullptr, execution.on_progress);
        return run_pipeline(scene, settings, plan, supervisor);
    }
    Checkpoint checkpoint(execution.checkpoint, execution.checkpoint_seconds);
    Supervisor supervisor(threads, checkpoint.resume(fingerprint(scene, settings)), &checkpoint, execution.on_progress);
    Baked baked = run_pipeline(scene, settings, plan, supervisor);
    baked.report.warnings.insert(baked.report.warnings.end(), checkpoint.warnings().begin(),
                                 checkpoint.warnings().end());
    return baked;
}

}  // namespace libprobe::bake
