#include "light_sources.hpp"

namespace libprobe::viewer {
namespace {

runtime::ProbeSet checked(const Result<runtime::ProbeSet>& probes) {
    if (!probes) throw bake::Error(probes.error().message);
    return *probes;
}

}  // namespace

std::shared_ptr<const BakedLight> load_light(const Sources& sources) {
    const runtime::ProbeSet probes = checked(runtime::ProbeSet::load(sources.baked));
    return std::make_shared<BakedLight>(BakedLight::with_errors(probes, false, sources.threads));
}

std::shared_ptr<const BakedLight> bake_light(const bake::Scene& scene, bake::Settings settings,
                                             const bake::Execution& execution, const Log& log) {
    const bool packed = std::exchange(settings.encoding, bake::Encoding::float32) == bake::Encoding::packed32;
    const bake::Baked baked = bake::bake(scene, settings, execution);
    for (const std::string& warning : baked.report.warnings) log("warning: " + warning);
    const runtime::ProbeSet floats = checked(runtime::ProbeSet::load(baked.file));
    return std::make_shared<BakedLight>(BakedLight::with_errors(floats, packed, execution.threads));
}

std::shared_ptr<const BakedLight> guess_light(const bake::LevelInspector& world) {
    float radiance = world.sky().intensity * (world.sky().image ? 1 : luminance(world.sky().color)) / 3;
    for (const bake::Light& light : world.lights()) {
        radiance = std::max(radiance, light.intensity / (light.type == bake::LightType::directional ? 40 : 400));
    }
    return std::make_shared<BakedLight>(Color::Constant(radiance > 0 ? radiance : 0.3f));
}

}  // namespace libprobe::viewer
