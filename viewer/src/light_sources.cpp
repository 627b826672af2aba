#include "light_sources.hpp"

#include "core/file_format.hpp"
#include "inspect/encodings.hpp"
#include "libprobe/bake/error.hpp"

namespace libprobe::viewer {
namespace {

constexpr FileParts all_parts{.lightmaps = true};

runtime::ProbeSet checked(Result<BakedLevel> level) {
    if (!level) throw bake::Error(level.error().message);
    return runtime::ProbeSet(std::make_shared<BakedLevel>(std::move(*level)));
}

}  // namespace

runtime::ProbeSet read_bake(const std::filesystem::path& file) {
    return checked(read_probe_file(file, all_parts));
}

runtime::ProbeSet read_bake(std::span<const std::byte> bytes) {
    return checked(read_probe_file(bytes, all_parts));
}

std::shared_ptr<const BakedLight> fitted_to(const bake::Scene& scene, const std::shared_ptr<const BakedLight>& light) {
    if (bake::lightmaps_fit(*light->probes().snapshot(), scene)) return light;
    const auto level = std::make_shared<BakedLevel>(*light->probes().snapshot());
    level->lightmaps = nullptr;
    return std::make_shared<BakedLight>(runtime::ProbeSet(level));
}

std::shared_ptr<const BakedLight> guess_light(const bake::ChosenLighting& lighting) {
    const bake::Sky& sky = lighting.sky;
    float radiance = sky.intensity * (sky.image ? 1 : luminance(sky.color)) / 3;
    for (const bake::Light& light : lighting.lights) {
        radiance = std::max(radiance, light.intensity / (light.type == bake::LightType::directional ? 40 : 400));
    }
    return std::make_shared<BakedLight>(Color::Constant(radiance > 0 ? radiance : 0.3f));
}

}  // namespace libprobe::viewer
