#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdio>

#include "console.hpp"
#include "screenshot.hpp"
#include "ui/application.hpp"

namespace libprobe::viewer {
namespace {

constexpr int largest_picture_side = 8192;

/// An option that takes one of a few words.
template <class T>
CLI::Option* add_choice(CLI::App& app, const std::string& name, T& target,
                        const std::vector<std::pair<std::string, T>>& choices, const std::string& description) {
    std::vector<std::string> words;
    words.reserve(choices.size());
    for (const auto& choice : choices) words.push_back(choice.first);
    const auto choose = [&target, choices](const std::string& word) {
        target = std::ranges::find(choices, word, &std::pair<std::string, T>::first)->second;
    };
    return app.add_option_function<std::string>(name, choose, description)->check(CLI::IsMember(words));
}

/// An option that takes one number from `low` to `high`. Unlike CLI::Range, it refuses NaN.
CLI::Option* add_number(CLI::App& app, const std::string& name, float low, float high,
                        const std::function<void(float)>& accept, const std::string& description) {
    const auto check = [=](float value) {
        if (!(value >= low && value <= high)) {
            throw CLI::ValidationError(name, fmt::format("{} is not from {} to {}", value, low, high));
        }
        accept(value);
    };
    return app.add_option_function<float>(name, check, description);
}

CLI::Option* add_point(CLI::App& app, const std::string& name, std::optional<Vector3>& target,
                       const std::string& description) {
    const auto accept = [&target, name](const std::vector<float>& xyz) {
        target = Vector3(xyz[0], xyz[1], xyz[2]);
        if (!target->allFinite()) throw CLI::ValidationError(name, "needs three finite numbers");
    };
    CLI::Option* option = app.add_option_function<std::vector<float>>(name, accept, description);
    return option->delimiter(',')->expected(3)->allow_extra_args(false)->option_text("X,Y,Z");
}

template <class T>
bool parse_all(std::string_view text, T& value) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc{} && end == text.data() + text.size();
}

Size parse_size(std::string_view text) {
    Size size;
    const std::size_t cross = text.find('x');
    if (cross == text.npos || !parse_all(text.substr(0, cross), size.width) ||
        !parse_all(text.substr(cross + 1), size.height) || std::min(size.width, size.height) < 1 ||
        std::max(size.width, size.height) > largest_picture_side) {
        throw CLI::ValidationError("--size",
                                   fmt::format("needs WIDTHxHEIGHT, each from 1 to {}", largest_picture_side));
    }
    return size;
}

void parse_slice(std::string_view text, Overlays& overlays) {
    const std::size_t axis = std::string_view("xyz").find(text.substr(0, 1));
    if (text.size() < 3 || axis > 2 || text[1] != '=' || !parse_all(text.substr(2), overlays.slice_at) ||
        !std::isfinite(overlays.slice_at)) {
        throw CLI::ValidationError("--slice", "needs an axis and a coordinate, such as y=1.5");
    }
    overlays.slice_axis = static_cast<int>(axis);
}

CLI::Option* add_path(CLI::App& app, const std::string& name, std::filesystem::path& target,
                      const std::string& description) {
    return app.add_option_function<std::string>(
        name, [&target](const std::string& text) { target = text_path(text); }, description);
}

void declare_sources(CLI::App& app, Sources& sources) {
    add_path(app, "scene", sources.scene, "A .gltf or .glb level. Without one, the window asks for it");
    CLI::Option* file = add_path(app, "file", sources.baked, "Its bake. Without one, the viewer bakes");
    add_path(app, "-c,--config", sources.settings, "The bake's settings, for their sky and lights");
    const auto set_spacing = [&](float metres) { sources.spacing = metres; };
    add_number(app, "--spacing", 1e-4f, 1e6f, set_spacing, "Metres between probes, for the viewer's bake")
        ->excludes(file);
    app.add_option("--samples", sources.samples, "Paths a probe, for the viewer's bake")
        ->check(CLI::PositiveNumber)
        ->excludes(file);
    app.add_flag("--lightmaps", sources.lightmaps, "Lightmaps too, in the viewer's bake")->excludes(file);
    app.add_option("--threads", sources.threads, "For tracing. Default: one for each core")->check(CLI::Range(0, 4096));
}

void declare_picture(CLI::App& app, Options& options) {
    app.option_defaults()->group("Picture");
    const auto set_size = [&](const std::string& text) { options.size = parse_size(text); };
    app.add_option_function<std::string>("--size", set_size, "In pixels. Default: 1280x720")->option_text("WxH");
    CLI::Option* screenshot =
        add_path(app, "--screenshot", options.screenshot, "Save a PNG, with no window or display")->needs("scene");
    CLI::Option* reference =
        app.add_flag("--reference", options.reference, "Path-trace that picture")->needs(screenshot);
    add_choice(app, "--compare", options.view.comparison, {{"split", Comparison::split}, {"error", Comparison::error}},
               "Put a path-traced reference, or the error against it, on the right")
        ->excludes(reference);
    const auto set_split = [&](float share) { options.view.split = 2 * share - 1; };
    add_number(app, "--split", 0, 1, set_split, "Where that starts, from the left. Default: 0.5");
    app.add_option("--paths", options.reference_paths, "Paths a pixel for a reference. Default: 256")
        ->check(CLI::PositiveNumber);
    app.add_option("--supersample", options.supersampling, "Samples along a screenshot's pixel. Default: 2")
        ->check(CLI::Range(1, 2))
        ->needs(screenshot);
    const auto set_exposure = [&](float stops) {
        options.view.exposure = stops;
        options.view.auto_exposure = false;
    };
    add_number(app, "--exposure", -60, 60, set_exposure, "In stops. Default: automatic");

    CLI::Option* eye = add_point(app, "--camera", options.eye, "Where the camera is");
    CLI::Option* target = add_point(app, "--look-at", options.target, "What it looks at");
    app.add_flag("--frame", options.frame_level, "Look at the whole level from above")->excludes(eye, target);
    const auto set_fov = [&](float degrees) { options.vertical_fov = degrees * degree; };
    add_number(app, "--fov", 1, 170, set_fov, "Vertical field of view in degrees");
}

void declare_switches(CLI::App& app, Switches& switches) {
    app.option_defaults()->group("Lighting");
    app.add_flag("--flat-ambient", switches.flat_ambient, "One ambient colour in place of the probes");
    app.add_flag("--indirect-only", switches.indirect_only, "Leave out the direct light");
    app.add_flag_callback(
        "--no-leak-guard", [&] { switches.leak_guard = false; }, "Plain trilinear interpolation");
    app.add_flag_callback(
        "--no-specular", [&] { switches.specular = false; }, "Shade the level as Lambertian");
    add_choice(app, "--show-lightmaps", switches.lightmaps,
               {{"off", LightmapView::off},
                {"light", LightmapView::light},
                {"charts", LightmapView::charts},
                {"texels", LightmapView::texels}},
               "Their light, their charts or their texels. off lights the level from the probes");
    app.add_flag("--show-groups", switches.group_colors, "Grey surfaces, and a colour for each light group");
    add_choice(app, "--shadows", switches.sun_filter,
               {{"pcf", SunFilter::pcf}, {"pcss", SunFilter::pcss}, {"vssm", SunFilter::vssm}},
               "The sun's shadow. Default: pcss");
    add_choice(app, "--basis", switches.basis,
               {{"linear", Basis::linear},
                {"zh3", Basis::zh3},
                {"ambient-cube", Basis::ambient_cube},
                {"band2", Basis::band2}},
               "How a sample becomes irradiance");
}

void declare_overlays(CLI::App& app, Overlays& overlays) {
    app.option_defaults()->group("Probes");
    add_choice(app, "--probes", overlays.probes,
               {{"irradiance", ProbeColors::irradiance},
                {"l0", ProbeColors::l0},
                {"validity", ProbeColors::validity},
                {"error", ProbeColors::quantization_error}},
               "Show the light probes");
    const auto set_slice = [&](const std::string& text) { parse_slice(text, overlays); };
    CLI::Option* slice = app.add_option_function<std::string>("--slice", set_slice, "Only one layer of them")
                             ->option_text("AXIS=METRES");
    app.add_flag("--cut", overlays.cut_away, "Hide the level between that layer and the camera")->needs(slice);
    const auto set_balls = [&](float roughness) {
        overlays.mirror_balls = true;
        overlays.ball_roughness = roughness;
    };
    app.add_flag("--bricks", overlays.bricks, "Outline the bricks, in a colour for each spacing");
    add_number(app, "--mirror-balls", 0, 1, set_balls, "Show the reflection probes, at this roughness");
    app.add_flag("--weights", overlays.character_probes, "Show the probes that light the character");
}

void declare_panel(CLI::App& app, Options& options) {
    app.option_defaults()->group("Panel");
    add_choice(app, "--panel", options.panel,
               {{"view", Tab::view},
                {"light", Tab::light},
                {"place", Tab::place},
                {"bake", Tab::bake},
                {"faults", Tab::faults}},
               "Open this tab. A screenshot has the panel only with this");
    app.add_option("--select", options.selection, "Show the gizmo of an item of the settings, such as lights/0");
    CLI::Option* screenshot = app.get_option("--screenshot");
    app.add_flag("--verify", options.verify, "Verify the bake first, so that its worst places are listed")
        ->needs(screenshot)
        ->excludes("--reference");
    app.add_option("--verify-points", options.verify_points, "As in probe-bake. Default: 500")
        ->check(CLI::Range(1, 1'000'000));
    app.add_option("--fault", options.fault, "Look at this fault of the list, counted from 1")->needs(screenshot);
}

void declare_character(CLI::App& app, Options& options) {
    app.option_defaults()->group("Character");
    Character& character = options.view.character;
    add_path(app, "--walk", options.walk, "A closed path for its chest: a file with x y z on each line");
    add_point(app, "--character", options.character_at, "Where its chest starts");
    app.add_flag_callback(
        "--no-character", [&] { character.visible = false; }, "Leave it out");
    add_number(
        app, "--metallic", 0, 1, [&](float value) { character.metallic = value; }, "From 0 to 1");
    add_number(
        app, "--roughness", 0, 1, [&](float value) { character.roughness = value; }, "From 0 to 1");
    add_choice(app, "--shading", options.view.switches.character_shading,
               {{"pbr", Shading::pbr},
                {"blinn-phong", Shading::blinn_phong},
                {"gouraud", Shading::gouraud},
                {"flat", Shading::flat}},
               "Its shading");
}

}  // namespace
}  // namespace libprobe::viewer

int main(int argc, char** argv) try {
    using namespace libprobe::viewer;
    CLI::App app("Shows a level in its baked light, and lets you edit, bake, save and export that.", "probe-view");
    app.allow_windows_style_options(false);  // A path may start with a slash there too.
    app.set_version_flag("--version", LIBPROBE_VERSION);
    Options options;
    declare_sources(app, options.sources);
    declare_picture(app, options);
    declare_switches(app, options.view.switches);
    options.mix.declare(app);
    declare_overlays(app, options.view.overlays);
    declare_panel(app, options);
    declare_character(app, options);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }

    const Log log = [](const std::string& line) { libprobe::print_log(line + '\n'); };
    if (options.screenshot.empty()) {
        run_window(options, log);
    } else {
        take_screenshot(options, log);
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
