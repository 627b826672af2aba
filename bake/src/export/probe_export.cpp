#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "core/file_format.hpp"
#include "export/export.hpp"
#include "mix_request.hpp"

namespace {

using namespace libprobe;

/// Notes the mix in `options`, since the scene's lamps follow it too.
BakedLevel read_mixed(FileParts parts, const MixRequest& request, bake::ExportOptions& options) {
    parts.groups = !request.empty();
    auto level = read_probe_file(options.probes_file, parts);
    if (!level) throw std::runtime_error(level.error().message);
    if (request.empty()) return std::move(*level);
    const runtime::ProbeSet baked(std::make_shared<BakedLevel>(std::move(*level)));
    runtime::LightMix mix(baked);
    request.apply(mix, options.probes_file.string());
    for (std::size_t i = 0; i < mix.size(); ++i) options.weights.emplace(mix.name(i), mix.weight(i));
    options.hour = request.hour;
    return *mixed_level(baked, mix).snapshot();
}

}  // namespace

int main(int argc, char** argv) try {
    using libprobe::bake::ExportFormat;
    const std::map<std::string, ExportFormat> formats{{"json", ExportFormat::json},  {"ktx2", ExportFormat::ktx2},
                                                      {"exr", ExportFormat::exr},    {"three", ExportFormat::three},
                                                      {"bevy", ExportFormat::bevy},  {"gltf", ExportFormat::gltf},
                                                      {"godot", ExportFormat::godot}};
    std::string file, format, folder, scene, settings;
    bool json = false, no_reflections = false, zstd = false;
    CLI::App app("Converts baked light for an engine that does not use libprobe's runtime.", "probe-export");
    app.set_version_flag("--version", LIBPROBE_VERSION);
    app.add_option("file", file, "A file from probe-bake")->required();
    app.add_option("--to", format, "The format")->required()->check(CLI::IsMember(formats));
    app.add_option("-o,--output", folder, "The folder to write into")->required();
    app.add_option("--scene", scene, "For gltf and godot, and for bevy's lightmaps: the level that was baked");
    app.add_option("-c,--config", settings, "With --scene: the bake's settings, for their lights, sky and unit_scale");
    app.add_flag("--zstd", zstd, "For gltf and bevy: compress the lightmaps with Zstandard");
    app.add_flag("--no-reflections", no_reflections, "Leave the reflection probes out");
    MixRequest mix;
    mix.declare(app);
    app.add_flag("--json", json, "Print one JSON value");
    try {
        app.parse(argc, argv);
        if (no_reflections && format == "exr") throw CLI::ValidationError("--no-reflections", "leaves nothing for exr");
        const bool needs_scene = format == "gltf" || format == "godot";
        if (needs_scene && scene.empty())
            throw CLI::ValidationError("--to " + format, "needs --scene, the level that was baked");
        if (!needs_scene && format != "bevy" && !scene.empty())
            throw CLI::ValidationError("--scene", "is only for --to gltf, godot and bevy");
        if (zstd && (scene.empty() || format == "godot"))
            throw CLI::ValidationError("--zstd", "is only for --to gltf, and for --to bevy with --scene");
        if (!settings.empty() && scene.empty()) throw CLI::ValidationError("--config", "is only of use with --scene");
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }

    bake::ExportOptions options{.probes_file = file, .scene = scene, .settings = settings, .use_zstd = zstd};
    FileParts parts = parts_to_export(formats.at(format), options);
    parts.reflections = !no_reflections;
    const BakedLevel level = read_mixed(parts, mix, options);
    const bake::ExportReport report = export_level(level, formats.at(format), folder, options);
    for (const std::string& warning : report.warnings) fmt::print(stderr, "warning: {}\n", warning);
    if (json) {
        fmt::print("{}\n", nlohmann::json{{"files", report.files}, {"warnings", report.warnings}}.dump(
                               -1, ' ', false, nlohmann::json::error_handler_t::replace));
    } else {
        for (const std::string& name : report.files)
            fmt::print("{}\n", (std::filesystem::path(folder) / name).string());
    }
    if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write the output.");
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
