#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <cstdio>

#include "console.hpp"
#include "libprobe/path_text.hpp"
#include "libprobe/runtime/reflection_set.hpp"
#include "mix_request.hpp"
#include "query_output.hpp"

namespace {

using namespace libprobe;

struct Arguments {
    std::string file, points;
    std::vector<float> at, normal{0, 1, 0};
    bool dump = false, reflect = false, json = false, no_leak_guard = false;
    MixRequest mix;
};

void declare_arguments(CLI::App& app, Arguments& arguments) {
    app.set_version_flag("--version", LIBPROBE_VERSION);
    app.add_option("file", arguments.file, "A file from probe-bake")->required();
    auto* dump = app.add_flag("--dump", arguments.dump, "List every probe");
    auto* at = app.add_option("--at", arguments.at, "The light at X,Y,Z, and the probes that give it");
    at->delimiter(',')->expected(3)->allow_extra_args(false)->excludes(dump);
    auto* points =
        app.add_option("--points", arguments.points, "The light at each line 'x y z nx ny nz' of a file, or CSV");
    points->excludes(dump)->excludes(at);
    app.add_option("--normal", arguments.normal, "X,Y,Z, for --at and for points without one. Default: up")
        ->delimiter(',')
        ->expected(3)
        ->allow_extra_args(false)
        ->excludes(dump);
    app.add_flag("--reflect", arguments.reflect, "Reflections, for lines 'x y z dx dy dz roughness'")->needs(points);
    app.add_flag("--no-leak-guard", arguments.no_leak_guard, "Ignore the leak data: plain trilinear");
    arguments.mix.declare(app);
    app.add_flag("--json", arguments.json, "Print one JSON value");
}

Vec3 unit_normal(const std::vector<float>& normal) {
    const float size = std::hypot(normal[0], normal[1], normal[2]);
    if (!(size > 0) || std::isinf(size)) throw CLI::ValidationError("--normal", "needs a finite length above 0");
    return {normal[0] / size, normal[1] / size, normal[2] / size};
}

std::vector<QueryPoint> read_points(const std::string& file, PointColumns columns, const Vec3& normal) {
    std::vector<QueryPoint> points = read_points_file(text_path(file), columns, normal);
    const auto odd = std::ranges::find_if(points, [](const QueryPoint& point) {
        return !std::isfinite(point.position.x) || !std::isfinite(point.position.y) || !std::isfinite(point.position.z);
    });
    if (points.empty()) print_log(fmt::format("warning: {} holds no points.\n", file));
    if (odd != points.end()) {
        print_log(fmt::format("warning: {}: point {} is not finite, and clamps to the probes.\n", file,
                              odd - points.begin() + 1));
    }
    return points;
}

void answer(const Arguments& arguments) {
    const Vec3 normal = unit_normal(arguments.normal);
    const auto baked = runtime::ProbeSet::load(text_path(arguments.file), {.leak_guard = !arguments.no_leak_guard});
    if (!baked) throw std::runtime_error(baked.error().message);
    const runtime::ProbeSet probes = arguments.mix.applied(*baked, arguments.file);
    const OutputFormat format = arguments.json ? OutputFormat::json : OutputFormat::text;
    if (arguments.reflect) {
        if (runtime::ReflectionSet(probes).size() == 0) {
            print_log(
                fmt::format("warning: {} has no reflection probes, so the light probes answer.\n", arguments.file));
        }
        print_reflections(probes, read_points(arguments.points, PointColumns::reflection, normal), format);
    } else if (!arguments.points.empty()) {
        print_light(probes, read_points(arguments.points, PointColumns::normal, normal), format);
    } else if (!arguments.at.empty()) {
        print_point(probes, {{arguments.at[0], arguments.at[1], arguments.at[2]}, normal}, format);
    } else {
        print_contents(probes, arguments.dump, format);
    }
    print_result("");
}

}  // namespace

int main(int argc, char** argv) try {
    CLI::App app("Reads baked light. With a file alone, prints a summary of it.", "probe-query");
    app.allow_windows_style_options(false);  // A path may start with a slash there too.
    Arguments arguments;
    declare_arguments(app, arguments);
    try {
        app.parse(argc, argv);
        answer(arguments);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
