#include "export/export.hpp"

#include "core/bricks.hpp"
#include "core/rgb9e5.hpp"
#include "core/volume_blend.hpp"
#include "export/files.hpp"
#include "export/ktx2.hpp"
#include "export/lit_gltf.hpp"
#include "io/fail.hpp"
#include "io/images.hpp"

namespace libprobe::bake {
namespace {

/// A name that is not UTF-8 gets replacement characters.
std::string manifest_text(const Manifest& value, int indent = -1) {
    return value.dump(indent, ' ', false, Manifest::error_handler_t::replace);
}

/// Printed a probe at a time, since a tree of millions would take several times the memory of its text.
std::string probes_text(const BakedLevel& level, const Manifest& reflection_probes) {
    std::string text = R"({"version":1,"volumes":[)";
    for (const auto& volume : level.volumes) {
        if (&volume != &level.volumes.front()) text += ',';
        text += manifest_text(describe_volume(*volume));
        text.pop_back();
        text += R"(,"probes":[)";
        for (std::size_t i = 0; i < volume->layout.grid.size(); ++i) {
            Manifest sh = Manifest::array();
            for (const Rgb& c : volume->light[i].c) sh.push_back({c.r, c.g, c.b});
            text += i == 0 ? "\n" : ",\n";
            text += manifest_text({{"position", json_of(volume->layout.grid.position(i))},
                                   {"sh", sh},
                                   {"valid", volume->layout.valid(i)}});
        }
        text += "]}";
    }
    return std::move(text) + R"(],"reflection_probes":)" + manifest_text(reflection_probes) + '}';
}

/// A texture for each colour, so that a shader gets that colour's irradiance from one dot product.
Manifest export_ktx2_volume(const Volume& volume, const std::string& stem, ExportFolder& folder) {
    const float scale = coefficient_scale(volume);
    Manifest entry;
    for (const auto& [name, channel] : {std::pair{"red", &Rgb::r}, {"green", &Rgb::g}, {"blue", &Rgb::b}}) {
        std::vector<std::uint16_t> halves;
        for (std::size_t i = 0; i < volume.layout.grid.size(); ++i) {
            for (const Rgb& c : volume.light[i].c) halves.push_back(to_half(c.*channel / scale));
        }
        const auto file =
            encode_ktx2_volume(TexelFormat::rgba16f, volume.layout.grid.counts, std::as_bytes(std::span(halves)));
        entry[name] = folder.write(fmt::format("{}.{}.ktx2", stem, name), file);
    }
    entry["scale"] = scale;
    return entry;
}

Manifest export_ktx2_reflection(const ReflectionProbe& probe, const std::string& stem, ExportFolder& folder) {
    std::vector<std::span<const std::uint32_t>> levels;
    std::vector<float> roughnesses;
    for (int level = 0; level < probe.levels(); ++level) {
        levels.push_back(probe.level_texels(level));
        roughnesses.push_back(roughness_of_level(level, probe.levels()));
    }
    return {{"cubemap", folder.write(stem + ".ktx2", encode_ktx2_cubemap(probe.resolution, levels))},
            {"scale", probe.scale},
            {"roughness", roughnesses}};
}

Manifest export_panorama(const ReflectionProbe& probe, const std::string& stem, ExportFolder& folder) {
    return {{"panorama", folder.write(stem + ".panorama.exr", encode_panorama(probe))}};
}

Manifest export_exr_reflection(const ReflectionProbe& probe, const std::string& stem, ExportFolder& folder) {
    std::vector<Rgb> faces;
    for (const std::uint32_t word : probe.level_texels(0)) faces.push_back(decode_rgb9e5(word) * probe.scale);
    Manifest entry = export_panorama(probe, stem, folder);
    entry["cubemap"] =
        folder.write(stem + ".cubemap.exr", encode_exr(probe.resolution, cube_faces * probe.resolution, faces));
    return entry;
}

/// Each function writes the files of one item, and returns the fields that name them. Null: the format has no files for
/// such items.
struct Exporter {
    const char* manifest;
    Manifest (*volume)(const Volume&, const std::string& stem, ExportFolder&);
    Manifest (*reflection)(const ReflectionProbe&, const std::string& stem, ExportFolder&);
};

/// In the order of ExportFormat.
constexpr std::array<Exporter, 5> exporters{{
    {"probes.json", nullptr, nullptr},
    {"ktx2.json", export_ktx2_volume, export_ktx2_reflection},
    {"exr.json", nullptr, export_exr_reflection},
    {"three.json", export_three_volume, export_panorama},
    {"bevy.json", export_bevy_volume, export_bevy_reflection},
}};

Manifest joined(Manifest entry, Manifest more) {
    for (auto field = more.begin(); field != more.end(); ++field) entry[field.key()] = std::move(*field);
    return entry;
}

std::vector<std::string> export_warnings(const BakedLevel& level, ExportFormat format) {
    std::vector<std::string> warnings;
    if (format == ExportFormat::exr) return warnings;
    if (std::any_of(level.volumes.begin(), level.volumes.end(),
                    [](const auto& volume) { return volume->layout.leak; })) {
        warnings.emplace_back(
            "the leak guard is not exported, so light can pass through walls that are thinner than "
            "the spacing. Buried probes hold their neighbours' light.");
    }
    for (std::size_t i = 0; i < level.volumes.size(); ++i) {
        const Volume& volume = *level.volumes[i];
        if (!volume.bricks) continue;
        warnings.push_back(
            fmt::format("the {} bricks of volume {} are not exported, only its grid of probes {:.3g} m apart. For more "
                        "detail, bake "
                        "with --spacing, or with dense volumes round the places that need it.",
                        volume.bricks->bricks_before.back(), i, coarseness(volume.layout.grid)));
    }
    for (std::size_t i = 0; i < level.volumes.size() && format != ExportFormat::json; ++i) {
        auto [nx, ny, nz] = level.volumes[i]->layout.grid.counts;
        if (format == ExportFormat::three) nz = 7 * (nz + 2);
        if (format == ExportFormat::bevy) ny *= 2, nz *= 3;
        if (std::max({nx, ny, nz}) > 2048) {
            warnings.push_back(
                fmt::format("volume {} is a texture of {} x {} x {}, and many GPUs stop at 2048. "
                            "Split the volume, or widen its spacing.",
                            i, nx, ny, nz));
        }
    }
    return warnings;
}

}  // namespace

ExportReport export_level(const BakedLevel& level, ExportFormat format, const std::filesystem::path& folder) {
    const Exporter& exporter = exporters.at(static_cast<std::size_t>(format));
    if (format == ExportFormat::exr && level.reflection_probes.empty()) {
        fail(
            "exr holds only reflection probes, and this file has none. Bake with \"reflection_probes\": \"auto\", or "
            "export the light probes as json or ktx2.");
    }
    ExportFolder files(folder);
    Manifest manifest{{"version", 1}, {"volumes", Manifest::array()}, {"reflection_probes", Manifest::array()}};
    for (std::size_t i = 0; i < level.volumes.size() && exporter.volume != nullptr; ++i) {
        const Volume& volume = *level.volumes[i];
        manifest["volumes"].push_back(
            joined(describe_volume(volume), exporter.volume(volume, volume_stem(volume, i), files)));
    }
    for (std::size_t i = 0; i < level.reflection_probes.size(); ++i) {
        const ReflectionProbe& probe = *level.reflection_probes[i];
        Manifest entry = describe_reflection(probe);
        if (exporter.reflection != nullptr)
            entry = joined(entry, exporter.reflection(probe, reflection_stem(i), files));
        manifest["reflection_probes"].push_back(entry);
    }
    if (format == ExportFormat::three) export_three_loader(files);

    // Last, so that it never names a file that is not there.
    const std::string text = (format == ExportFormat::json ? probes_text(level, manifest["reflection_probes"])
                                                           : manifest_text(manifest, 2)) +
                             '\n';
    files.write(exporter.manifest, std::as_bytes(std::span(text)));
    return {files.written(), export_warnings(level, format)};
}

ExportReport export_lit_level(const BakedLightmaps& lightmaps, const std::filesystem::path& scene, bool use_zstd,
                              const std::filesystem::path& folder) {
    constexpr const char* scene_name = "lit.glb";
    if (std::error_code absent; std::filesystem::equivalent(scene, folder / scene_name, absent))
        fail("{} would be replaced by its own export. Choose another folder with -o.", scene.string());
    std::vector<std::string> warnings;
    const std::vector<std::byte> glb = encode_lit_gltf(scene, lightmaps, warnings);
    ExportFolder files(folder);
    Manifest manifest{{"version", 1}, {"scene", files.write(scene_name, glb)}, {"lightmaps", Manifest::array()}};
    for (std::size_t i = 0; i < lightmaps.pages.size(); ++i) {
        const auto& [width, height, format, scale, levels, slopes, occlusion] = lightmaps.pages[i];
        const TexelFormat texels = format == LightmapFormat::bc6h ? TexelFormat::bc6h : TexelFormat::rgb9e5;
        Manifest entry{{"irradiance", files.write(fmt::format("lightmap-{}.ktx2", i),
                                                  encode_ktx2_image(texels, width, height, 0, levels, use_zstd))},
                       {"scale", scale}};
        if (!slopes.empty()) {
            entry["slopes"] =
                files.write(fmt::format("lightmap-{}.slopes.ktx2", i),
                            encode_ktx2_image(TexelFormat::rgba8_snorm, width, height, 3, slopes, use_zstd));
        }
        if (!occlusion.empty()) {
            entry["occlusion"] =
                files.write(fmt::format("lightmap-{}.occlusion.ktx2", i),
                            encode_ktx2_image(TexelFormat::rgba8, width, height, 0, occlusion, use_zstd));
        }
        manifest["lightmaps"].push_back(entry);
    }
    const std::string text = manifest_text(manifest, 2) + '\n';
    files.write("gltf.json", std::as_bytes(std::span(text)));
    return {files.written(), warnings};
}

}  // namespace libprobe::bake
