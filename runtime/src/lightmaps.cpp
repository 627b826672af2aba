#include "libprobe/runtime/lightmaps.hpp"

#include "core/file_format.hpp"

namespace libprobe::runtime {
namespace {

constexpr FileParts lightmaps_alone{.lightmaps = true, .probes = false, .groups = false};

Result<Lightmaps> lightmaps_of(const Result<BakedLevel>& level) {
    if (!level) return level.error();
    return level->lightmaps ? static_cast<const Lightmaps&>(*level->lightmaps) : Lightmaps{};
}

}  // namespace

Result<Lightmaps> load_lightmaps(const std::filesystem::path& file) {
    return lightmaps_of(read_probe_file(file, lightmaps_alone));
}

Result<Lightmaps> load_lightmaps(std::span<const std::byte> bytes) {
    return lightmaps_of(read_probe_file(bytes, lightmaps_alone));
}

std::string_view glsl_lightmaps() noexcept {
    return
#include "libprobe_lightmaps.glsl.inc"
        ;
}

}  // namespace libprobe::runtime
