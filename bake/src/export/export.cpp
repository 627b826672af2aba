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
    Manifest (*volume)(const Volume&, const std::string& stem, ExportFolder&);
    Manifest (*reflection)(const ReflectionProbe&, const std::string& stem, ExportFolder&);
};

// Both are in the order of ExportFormat.
constexpr std::array manifest_names{"probes.json", "ktx2.json", "exr.json",  "three.json",
                                    "bevy.json",   "gltf.json", "godot.json"};
constexpr std::array<Exporter, 5> exporters{{
    {nullptr, nullptr},
    {export_ktx2_volume, export_ktx2_reflection},
    {nullptr, export_exr_reflection},
    {export_three_volume, export_panorama},
    {export_bevy_volume, export_bevy_reflection},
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

/// For the formats that have an Exporter.
Manifest export_probes(const BakedLevel& level, ExportFormat format, ExportFolder& files) {
    const Exporter& exporter = exporters.at(static_cast<std::size_t>(format));
    if (format == ExportFormat::exr && level.reflection_probes.empty()) {
        fail(
            "exr holds only reflection probes, and this file has none. Bake with \"reflection_probes\": \"auto\", or "
            "export the light probes as json or ktx2.");
    }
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
        if (format == ExportFormat::bevy && probe.box) entry = joined(entry, describe_bevy_region(probe, level));
        manifest["reflection_probes"].push_back(entry);
    }
    if (format == ExportFormat::three) export_three_loader(files);
    return manifest;
}

Manifest export_gltf(const BakedScene& baked, bool use_zstd, ExportFolder& files, std::vector<std::string>& warnings) {
    const BakedLightmaps& lightmaps = baked.lightmaps;
    LitGltf lit = make_lit_gltf(baked, LightmapSet::first_unread, warnings);
    Manifest manifest{{"version", 1},
                      {"scene", files.write("lit.glb", lit.glb.finish(std::move(lit.root)))},
                      {"lightmaps", Manifest::array()}};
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
    return manifest;
}

Manifest export_scene(const BakedLevel& level, const BakedScene& baked, ExportFormat format,
                      const ExportOptions& options, ExportFolder& files, std::vector<std::string>& warnings) try {
    if (format == ExportFormat::gltf) return export_gltf(baked, options.use_zstd, files, warnings);
    if (format == ExportFormat::godot) return export_godot(level, baked, options, files, warnings);
    return export_bevy_scene(baked, options, files, warnings);
} catch (const nlohmann::json::exception& error) {
    fail("{}: a part that the bake did not need is malformed ({}). Export the level again.", baked.file.string(),
         error.what());
}

bool takes_scene(ExportFormat format, const ExportOptions& options) {
    return format == ExportFormat::gltf || format == ExportFormat::godot ||
           (format == ExportFormat::bevy && !options.scene.empty());
}

}  // namespace

FileParts parts_to_export(ExportFormat format, const ExportOptions& options) {
    return {.lightmaps = takes_scene(format, options), .probes = format != ExportFormat::gltf};
}

ExportReport export_level(const BakedLevel& level, ExportFormat format, const std::filesystem::path& folder,
                          const ExportOptions& options) {
    const auto index = static_cast<std::size_t>(format);
    ExportFolder files(folder);
    std::vector<std::filesystem::path> inputs{options.probes_file};
    std::vector<std::string> warnings;
    Manifest manifest = Manifest::object();
    if (index < exporters.size()) {
        manifest = export_probes(level, format, files);
        warnings = export_warnings(level, format);
    }
    if (takes_scene(format, options)) {
        const BakedScene baked(level, options);
        inputs.insert(inputs.end(), baked.inputs.begin(), baked.inputs.end());
        manifest = joined(std::move(manifest), export_scene(level, baked, format, options, files, warnings));
    }
    // Last, so that it never names a file that is not there.
    files.write_text(manifest_names.at(index),
                     (format == ExportFormat::json ? probes_text(level, manifest["reflection_probes"])
                                                   : manifest_text(manifest, 2)) +
                         '\n');
    return {files.save_all(inputs), warnings};
}

}  // namespace libprobe::bake
