#include "export/export.hpp"

#include "core/rgb9e5.hpp"
#include "export/engine_gltf.hpp"
#include "export/files.hpp"
#include "export/ktx2.hpp"
#include "export/level_light.hpp"
#include "export/resample.hpp"
#include "io/fail.hpp"
#include "io/images.hpp"
#include "io/spelling.hpp"
#include "libprobe/runtime/light_mix.hpp"
#include "record/record.hpp"

namespace libprobe::bake {
namespace {

/// A name that is not UTF-8 gets replacement characters.
std::string manifest_text(const Manifest& value, int indent = -1) {
    return value.dump(indent, ' ', false, Manifest::error_handler_t::replace);
}

/// Printed a probe at a time, since a tree of millions would take several times the memory of its text.
std::string probes_text(const BakedLevel& level, const BakedLevel& baked, const Manifest& manifest) {
    std::string text = R"({"version":1,"volumes":[)";
    for (const auto& volume : level.volumes) {
        if (&volume != &level.volumes.front()) text += ',';
        const auto& source = baked.volumes[&volume - level.volumes.data()];
        text += manifest_text(describe_volume(*volume));
        text.pop_back();
        text += R"(,"probes":[)";
        for (std::size_t i = 0; i < volume->layout.grid.size(); ++i) {
            Manifest sh = Manifest::array();
            const RadianceSh9 light = volume->light.sh9(i);
            for (const Rgb& c : light.linear.c) sh.push_back({c.r, c.g, c.b});
            for (const Rgb& c : std::span(light.band2).first(light.has_band2 ? 5 : 0)) sh.push_back({c.r, c.g, c.b});
            text += i == 0 ? "\n" : ",\n";
            const Vec3 position = volume->layout.grid.position(i);
            const bool is_valid = volume == source ? volume->layout.valid(i) : is_reached(*source, position);
            text += manifest_text({{"position", json_of(position)}, {"sh", sh}, {"valid", is_valid}});
        }
        text += "]}";
    }
    return std::move(text) + R"(],"reflection_probes":)" + manifest_text(manifest["reflection_probes"]) +
           (level.is_preview ? R"(,"preview":true})" : "}");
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

// In the order of ExportFormat.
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

/// The longest side of a 3D texture that every GPU of the last decade takes.
constexpr std::uint32_t longest_texture_side = 2048;

/// The 3D texture that holds a grid of these counts. json has none.
std::array<std::uint32_t, 3> texture_size(ExportFormat format, const GridCounts& counts) {
    const auto [nx, ny, nz] = counts;
    if (format == ExportFormat::three) return {nx, ny, 7 * (nz + 2)};
    if (format == ExportFormat::bevy) return {nx, 2 * ny, 3 * nz};
    return format == ExportFormat::json ? std::array<std::uint32_t, 3>{} : counts;
}

std::uint64_t grid_bytes(ExportFormat format, const GridCounts& counts, bool has_band2) {
    const std::uint64_t slice = std::uint64_t{counts[0]} * counts[1];
    if (format == ExportFormat::three) return slice * (counts[2] + 2) * (has_band2 ? 56 : 24);
    // In json a number takes about 12 characters with its share of brackets, and the keys take 32.
    return slice * counts[2] * (format == ExportFormat::json ? 32 + 12 * (has_band2 ? 30 : 15) : 24);
}

/// `level` with the grids that the format gets.
BakedLevel with_plain_grids(const BakedLevel& level, const ExportRequest& request, ExportReport& report) {
    if (request.format == ExportFormat::exr || level.volumes.empty()) return level;
    const auto fits = [&](const GridCounts& counts) {
        return std::ranges::max(texture_size(request.format, counts)) <= longest_texture_side;
    };
    const auto bytes_of = [&](const GridCounts& counts) {
        return grid_bytes(request.format, counts, level.volumes[0]->light.has_band2);
    };
    BakedLevel plain = resampled(level, {request.max_probe_bytes, bytes_of, fits});
    report.leak = measure_leak(level, plain);
    if (report.leak.share > 0) {
        report.warnings.push_back(fmt::format(
            "the leak guard is not exported, so light reaches up to {:.2g} m through a wall. At {:.2g}% of the places "
            "tested there is over twice as much as was baked. {}",
            report.leak.spacing, 100 * report.leak.share,
            report.leak.spacing > finest_exported_spacing
                ? "For finer grids, raise --max-probe-bytes, or bake with volumes round the rooms alone."
                : "Only libprobe's own shaders stop it all."));
    }
    for (std::size_t i = 0; i < plain.volumes.size(); ++i) {
        const auto& counts = plain.volumes[i]->layout.grid.counts;
        if (fits(counts)) continue;
        const auto [nx, ny, nz] = texture_size(request.format, counts);
        report.warnings.push_back(
            fmt::format("volume {} is a texture of {} x {} x {}, and many GPUs stop at {}. "
                        "Split the volume, or widen its spacing.",
                        i, nx, ny, nz, longest_texture_side));
    }
    return plain;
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

Manifest export_gltf(const BakedScene& baked, bool use_zstd, ExportFolder& files, ExportReport& report) {
    const BakedLightmaps& lightmaps = baked.lightmaps;
    LitGltf lit = make_lit_gltf(baked, LightmapSet::first_free, report);
    mix_emission(baked.drawn, 1, lit);
    set_lamps(baked.drawn.lamps, baked.settings.unit_scale.value_or(1), lit);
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

Manifest export_scene(const BakedLevel& level, const BakedScene& baked, const ExportRequest& request,
                      ExportFolder& files, ExportReport& report) try {
    if (request.format == ExportFormat::gltf) return export_gltf(baked, request.use_zstd, files, report);
    if (request.format == ExportFormat::godot) return export_godot(level, baked, files, report);
    return export_bevy_scene(baked, request.use_zstd, files, report);
} catch (const nlohmann::json::exception& error) {
    fail("{}: a part that the bake did not need is malformed ({}). Export the level again.",
         path_text(baked.source.file), error.what());
}

BakedLevel mixed_light(const BakedFile& baked, const GroupChoice& choice) {
    if (choice.weights.empty() && !choice.hour) return *baked.light();
    const runtime::ProbeSet probes(baked.light());
    runtime::LightMix mix(probes);
    if (choice.hour && !(*choice.hour >= 0 && *choice.hour <= 24))
        fail("hour = {}, but it must be from 0 to 24. Half past six is 6.5.", *choice.hour);
    if (choice.hour && !mix.set_hour(*choice.hour))
        fail("{} has no time of day. Bake it with \"time_of_day\": true.", label_of(baked));
    for (const auto& [name, weight] : choice.weights) {
        const std::optional<std::size_t> group = mix.find(name);
        if (!group) fail("{} has no light group \"{}\". probe-query lists those that it has.", label_of(baked), name);
        mix.set(*group, weight);
        if (mix.weight(*group) != weight) fail("the weight of the light group \"{}\" must be from 0 to 1e15.", name);
    }
    return *runtime::mixed(probes, mix).snapshot();
}

/// No engine has a linear falloff, and only Godot has a decay.
void warn_of_falloff(const DrawnLight& drawn, ExportFormat format, std::vector<std::string>& warnings) {
    const auto is_unlike = [&](const DrawnLamp& lamp) {
        return lamp.light.falloff == Falloff::linear ||
               (lamp.light.decay.value_or(2) != 2 && format != ExportFormat::godot);
    };
    if (std::ranges::none_of(drawn.lamps, is_unlike)) return;
    warnings.emplace_back(
        "some lamps have a \"falloff\" or a \"decay\" that this format lacks, so their direct light is only roughly "
        "right. Bake them with \"mode\": \"baked\".");
}

}  // namespace

ExportFormat export_format_named(std::string_view name) {
    std::array<std::string_view, export_formats.size()> names;
    std::ranges::transform(export_formats, names.begin(), &ExportFormatInfo::name);
    const auto found = std::ranges::find(export_formats, name, &ExportFormatInfo::name);
    if (found == export_formats.end()) fail("\"{:.60}\" is no format of an export. {}", name, suggest(name, names));
    return found->format;
}

std::string why_not(const ExportRequest& request, bool has_level) {
    const ExportFormatInfo& format = info_of(request.format);
    if (request.folder.empty()) return "an export needs a folder to write into.";
    if (format.level == LevelUse::always && !has_level)
        return fmt::format("{} writes the level too, and so needs the scene that was baked.", format.name);
    if (request.use_zstd && !(format.takes_zstd && has_level))
        return "zstd is only for the lightmaps of gltf, and of bevy with the scene.";
    if (request.format == ExportFormat::exr && !request.with_reflections)
        return "exr holds only reflection probes, so they cannot be left out.";
    if (request.max_probe_bytes > ExportRequest::largest_max_probe_bytes)
        return fmt::format("the light probes may take at most {} bytes.", ExportRequest::largest_max_probe_bytes);
    return {};
}

ExportReport export_bake(const BakedFile& baked, const GltfSource& level, const std::optional<Settings>& settings,
                         const ExportRequest& request) {
    const bool has_level = !level.file.empty() || level.content;
    if (const std::string reason = why_not(request, has_level); !reason.empty()) throw Error(reason);
    BakedLevel light = mixed_light(baked, request.mix);
    if (!request.with_reflections) light.reflection_probes.clear();

    ExportReport report;
    std::vector<std::filesystem::path> inputs{baked.name()};
    std::optional<BakedScene> scene;
    const LevelUse use = info_of(request.format).level;
    const bool has_lightmaps = light.lightmaps && !light.lightmaps->pages.empty();
    if (use == LevelUse::if_lit && has_level && !has_lightmaps)
        report.warnings.push_back(fmt::format(
            "{} has no lightmaps, so the level is not written. Bake it with --lightmaps for that.", label_of(baked)));
    if (use == LevelUse::always || (use == LevelUse::if_lit && has_level && has_lightmaps)) {
        scene.emplace(baked, light, level, settings, request.mix, report.warnings);
        warn_of_falloff(scene->drawn, request.format, report.warnings);
        inputs.insert(inputs.end(), scene->inputs.begin(), scene->inputs.end());
    }
    ExportFolder files(request.folder);
    Manifest manifest = Manifest::object();
    BakedLevel plain;
    if (static_cast<std::size_t>(request.format) < exporters.size()) {
        plain = with_plain_grids(light, request, report);
        manifest = export_probes(plain, request.format, files);
    }
    if (scene) manifest = joined(std::move(manifest), export_scene(light, *scene, request, files, report));
    if (light.is_preview) {
        manifest["preview"] = true;
        report.warnings.push_back(
            fmt::format("{} is only a preview. Export a full bake before you ship it.", label_of(baked)));
    }
    manifest["files"] = files.own_files();
    files.write_text(
        std::string(info_of(request.format).manifest),
        (request.format == ExportFormat::json ? probes_text(plain, light, manifest) : manifest_text(manifest, 2)) +
            '\n');
    report.files = files.save_all(inputs);
    return report;
}

}  // namespace libprobe::bake
