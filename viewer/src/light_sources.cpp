#include "light_sources.hpp"

#include "core/file_format.hpp"
#include "inspect/encodings.hpp"

namespace libprobe::viewer {
namespace {

constexpr FileParts all_parts{.lightmaps = true};

runtime::ProbeSet checked(Result<BakedLevel> level) {
    if (!level) throw bake::Error(level.error().message);
    return runtime::ProbeSet(std::make_shared<BakedLevel>(std::move(*level)));
}

}  // namespace

std::shared_ptr<const BakedLight> load_light(const Sources& sources, const bake::Scene& scene, const Log& log) {
    Result<BakedLevel> level = read_probe_file(sources.baked, all_parts);
    if (level && !bake::lightmaps_fit(*level, scene)) {
        log("warning: the lightmaps of " + sources.baked.string() +
            " are for other geometry, so the probes light all. "
            "Bake again, or give the bake's settings with -c if they exclude nodes.");
        level->lightmaps = nullptr;
    }
    return std::make_shared<BakedLight>(BakedLight::with_errors(checked(std::move(level)), false, sources.threads));
}

std::shared_ptr<const BakedLight> bake_light(const bake::Scene& scene, bake::Settings settings,
                                             const bake::Execution& execution, const Log& log) {
    const bool packed = std::exchange(settings.encoding, bake::Encoding::float32) == bake::Encoding::packed32;
    const bake::Baked baked = bake::bake(scene, settings, execution);
    for (const std::string& warning : baked.report.warnings) log("warning: " + warning);
    const runtime::ProbeSet floats = checked(read_probe_file(baked.file, all_parts));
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
