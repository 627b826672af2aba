#include "reflections/reflection_probes.hpp"

#include "core/bytes.hpp"
#include "reflections/reflections.hpp"

namespace libprobe::bake {
namespace {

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

class ReflectionProbes final : public Receiver {
public:
    explicit ReflectionProbes(const BakeContext& context) : bake_(context) {}

    std::vector<Viewpoint> place() override {
        placements_ =
            bake_.plan.reflection_probes
                ? *bake_.plan.reflection_probes
                : place_reflection_probes(bake_.world.tracer(), bake_.plan.auto_reflections, bake_.supervisor);
        bake_.supervisor.finish_step("reflections");
        std::vector<Viewpoint> viewpoints(placements_.size());
        std::ranges::transform(placements_, viewpoints.begin(), viewpoint_of);
        return viewpoints;
    }

    Gathering gather(const SharedLight* shared) override {
        baked_.resize(placements_.size());
        const auto run = [this, shared](std::size_t i, Scheduler& machine) {
            bake_.supervisor.finish_step("trace");
            const BakedReflection baked =
                bake_reflection_probe(bake_.world.tracer(), placements_[i], reflection_probe_seed(bake_.settings, i),
                                      bake_.plan.reflection_error, machine,
                                      shared != nullptr ? std::optional(shared->surfaces()) : std::nullopt);
            bake_.supervisor.finish_step("reflections");
            return reflection_to_bytes(baked);
        };
        const auto accept = [this](std::size_t i, std::span<const std::byte> bytes) {
            baked_[i] = reflection_from_bytes(bytes);
        };
        return {.large{placements_.size(), run, accept}};
    }

    /// Each task has encoded its own probe, since the floats are too large to save or to send.
    void encode() override {}

    void write(BakedLevel& level, Report& report) override {
        report.reflection_probes = placements_;
        for (BakedReflection& baked : baked_) {
            level.reflection_probes.push_back(std::move(baked.probe));
            report.warnings.insert(report.warnings.end(), baked.warnings.begin(), baked.warnings.end());
        }
    }

private:
    BakeContext bake_;
    std::vector<ReflectionPlacement> placements_;
    std::vector<BakedReflection> baked_;
};

}  // namespace

std::unique_ptr<Receiver> reflection_probes(const BakeContext& context) {
    return std::make_unique<ReflectionProbes>(context);
}

}  // namespace libprobe::bake
