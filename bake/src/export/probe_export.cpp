#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "core/file_format.hpp"
#include "export/export.hpp"
#include "mix_request.hpp"

namespace {

using namespace libprobe;

BakedLevel read_mixed(const std::string& file, FileParts parts, const MixRequest& request) {
    parts.groups = !request.empty();
    auto level = read_probe_file(std::filesystem::path(file), parts);
    if (!level) throw std::runtime_error(level.error().message);
    return *request.applied(runtime::ProbeSet(std::make_shared<BakedLevel>(std::move(*level))), file).snapshot();
}

}  // namespace

int main(int argc, char** argv) try {
    using libprobe::bake::ExportFormat;
    const std::map<std::string, std::optional<ExportFormat>> formats{
        {"gltf", std::nullopt},     {"json", ExportFormat::json},   {"ktx2", ExportFormat::ktx2},
        {"exr", ExportFormat::exr}, {"three", ExportFormat::three}, {"bevy", ExportFormat::bevy}};
    std::string file, format, folder, scene;
    bool json = false, no_reflections = false, zstd = false;
    CLI::App app("Converts baked light for an engine that does not use libprobe's runtime.", "probe-export");
    app.set_version_flag("--version", LIBPROBE_VERSION);
    app.add_option("file", file, "A file from probe-bake")->required();
    app.add_option("--to", format, "The format")->required()->check(CLI::IsMember(formats));
    app.add_option("-o,--output", folder, "The folder to write into")->required();
    app.add_option("--scene", scene, "For gltf: the level that was baked");
    app.add_flag("--zstd", zstd, "For gltf: compress the pages with Zstandard");
    app.add_flag("--no-reflections", no_reflections, "Leave the reflection probes out");
    MixRequest mix;
    mix.declare(app);
    app.add_flag("--json", json, "Print one JSON value");
    try {
        app.parse(argc, argv);
        if (no_reflections && format == "exr") throw CLI::ValidationError("--no-reflections", "leaves nothing for exr");
        if (format == "gltf" && scene.empty())
            throw CLI::ValidationError("--to gltf", "needs --scene, the level that was baked");
        if (format != "gltf" && (zstd || !scene.empty()))
            throw CLI::ValidationError("--scene and --zstd", "are only for --to gltf");
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }

    const std::optional<ExportFormat> of_probes = formats.at(format);
    const BakedLevel level = read_mixed(
        file, {.reflections = !no_reflections, .lightmaps = !of_probes, .probes = of_probes.has_value()}, mix);
    if (!of_probes && (!level.lightmaps || level.lightmaps->pages.empty()))
        throw std::runtime_error(file + " has no lightmaps. Bake it with --lightmaps.");
    const auto report = of_probes ? export_level(level, *of_probes, folder)
                                  : libprobe::bake::export_lit_level(*level.lightmaps, scene, zstd, folder);
    for (const std::string& warning : report.warnings) fmt::print(stderr, "warning: {}\n", warning);
    if (json) {
        fmt::print("{}\n", nlohmann::json{{"files", report.files}, {"warnings", report.warnings}}.dump());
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
