// For the LightProbeGrid of three.js 0.188.

#include <cstring>

#include "export/files.hpp"

namespace libprobe::bake {

/// The atlas stacks blocks of four values along Z, each between two slices that repeat its ends. The 12 values of
/// bands 0 and 1 fill the first three blocks. Without band 2, the loader adds its four, empty.
Manifest export_three_volume(const Volume& volume, const std::string& stem, ExportFolder& folder) {
    const auto [nx, ny, nz] = volume.layout.grid.counts;
    const std::size_t slice = std::size_t{nx} * ny;
    const float scale = coefficient_scale(volume);
    std::vector<std::uint16_t> halves;
    for (int block = 0; block < (volume.light.has_band2 ? 7 : 3); ++block) {
        for (std::uint32_t padded_z = 0; padded_z < nz + 2; ++padded_z) {
            const std::size_t first = (std::clamp(padded_z, 1u, nz) - 1) * slice;
            for (std::size_t i = first; i < first + slice; ++i) {
                const RadianceSh9 light = volume.light.sh9(i);
                std::array<float, 28> values{};
                std::memcpy(values.data(), &light.linear, sizeof light.linear);
                std::memcpy(values.data() + 12, light.band2.data(), sizeof light.band2);
                for (int k = 0; k < 4; ++k) halves.push_back(to_half(values[4 * block + k] / scale));
            }
        }
    }
    return {{"atlas", folder.write(stem + ".three.bin", std::as_bytes(std::span(halves)))},
            {"intensity", scale},
            {"center", json_of(centre_of(volume.layout.grid.bounds))},
            {"size", json_of(cells_size(volume.layout.grid))}};
}

void export_three_loader(ExportFolder& folder) {
    constexpr std::string_view source =
#include "three_loader.inc"
        ;
    folder.write_text("libprobe-three.js", source);
}

}  // namespace libprobe::bake
