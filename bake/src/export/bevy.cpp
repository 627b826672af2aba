// For Bevy's IrradianceVolume and EnvironmentMapLight.

#include "core/rgb9e5.hpp"
#include "export/files.hpp"
#include "export/ktx2.hpp"
#include "reflections/prefilter.hpp"
#include "schedule/thread_scheduler.hpp"

namespace libprobe::bake {
namespace {

/// Of the unit cube that a LightProbe is.
Manifest bevy_transform(const Vec3& centre, const Vec3& size) {
    return {{"translation", json_of(centre)}, {"scale", json_of(size)}};
}

/// Bevy looks a cubemap up with Z negated.
std::vector<Rgb> mirrored_in_z(const ReflectionProbe& probe) {
    const CubeGrid grid = probe.grid(0);
    std::vector<Rgb> texels(grid.texels());
    for (std::size_t i = 0; i < texels.size(); ++i) {
        const auto [face, x, y] = grid.texel(i);
        const CubeTexel source = face / 2 == 1 ? CubeTexel{face, x, grid.size - 1 - y}
                                               : CubeTexel{face < 2 ? face : face ^ 1, grid.size - 1 - x, y};
        texels[i] = decode_rgb9e5(probe.texels[grid.index(source)]);
    }
    return texels;
}

}  // namespace

Manifest export_bevy_volume(const Volume& volume, const std::string& stem, ExportFolder& folder) {
    const auto [nx, ny, nz] = volume.layout.grid.counts;
    const std::size_t slice = std::size_t{nx} * ny;
    const float scale = coefficient_scale(volume);  // E / pi is always less than the largest coefficient.
    std::vector<std::uint32_t> texels(6 * volume.layout.grid.size());
    for (std::size_t i = 0; i < volume.layout.grid.size(); ++i) {
        const RadianceSh sh = volume.light[i];
        for (int side = 0; side < 6; ++side) {
            const int axis = side / 2, is_negative = side % 2;
            Vec3 normal;
            normal[axis] = is_negative == 1 ? -1 : 1;
            const std::size_t z = i / slice + std::size_t{nz} * axis;
            texels[(2 * z + is_negative) * slice + i % slice] =
                encode_rgb9e5(irradiance(sh, normal) * (1 / (pi * scale)));
        }
    }
    const auto file = encode_ktx2_volume(TexelFormat::rgb9e5, {nx, 2 * ny, 3 * nz}, std::as_bytes(std::span(texels)));
    return {{"voxels", folder.write(stem + ".bevy.ktx2", file)},
            {"intensity", scale},
            {"transform", bevy_transform(centre_of(volume.layout.grid.bounds), cells_size(volume.layout.grid))}};
}

/// Bevy spaces its levels evenly in roughness, so they are filtered anew.
Manifest export_bevy_reflection(const ReflectionProbe& probe, const std::string& stem, ExportFolder& folder) {
    const std::vector<Rgb> mirror = mirrored_in_z(probe);
    std::vector<float> roughnesses;
    for (int level = 1; level < probe.levels(); ++level) roughnesses.push_back(level / (probe.levels() - 1.0f));
    CubePrefilter prefilter(probe.grid(0), mirror, roughnesses);
    ThreadScheduler scheduler;
    prefilter.stages().run(scheduler);

    std::vector<std::vector<std::uint32_t>> levels(probe.levels());
    for (int level = 0; level < probe.levels(); ++level) {
        for (std::size_t i = 0; i < probe.grid(level).texels(); ++i) {
            levels[level].push_back(encode_rgb9e5(prefilter.radiance(level, i)));
        }
    }
    const std::vector<std::span<const std::uint32_t>> chain(levels.begin(), levels.end());
    // At roughness 1 the lobe is a clamped cosine, so that level is also the diffuse map, E / pi.
    const auto diffuse = encode_ktx2_cubemap(probe.grid(probe.levels() - 1).size, std::span(chain).last(1));
    Manifest entry{
        {"diffuse_map", folder.write(stem + ".bevy-diffuse.ktx2", diffuse)},
        {"specular_map", folder.write(stem + ".bevy-specular.ktx2", encode_ktx2_cubemap(probe.resolution, chain))},
        {"intensity", probe.scale}};
    if (probe.box) entry["transform"] = bevy_transform(centre_of(*probe.box), probe.box->max - probe.box->min);
    return entry;
}

}  // namespace libprobe::bake
