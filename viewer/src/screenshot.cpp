#include "screenshot.hpp"

#include <fmt/core.h>

#include <bit>

#include "gl/headless_context.hpp"
#include "group_mix.hpp"
#include "inspect/encodings.hpp"
#include "light_sources.hpp"
#include "reference.hpp"
#include "render/renderer.hpp"
#include "staging.hpp"
#include "ui/gui.hpp"

namespace libprobe::viewer {
namespace {

/// Before any time is spent on a bake or a reference.
void check_destination(const std::filesystem::path& file) {
    if (file.extension() != ".png" && file.extension() != ".PNG") {
        throw bake::Error(fmt::format("{}: a screenshot is a PNG. Give a name that ends in .png.", file.string()));
    }
    if (!std::filesystem::is_directory(std::filesystem::absolute(file).parent_path())) {
        throw bake::Error(fmt::format("{}: its folder does not exist.", file.string()));
    }
}

std::shared_ptr<const BakedLight> screenshot_light(const Level& level, const Options& options, const Log& log) {
    if (!options.sources.baked.empty()) return load_light(options.sources, level.scene, log);
    if (options.reference) return guess_light(level.world);
    log("No baked file was given, so the level is baked first.");
    return bake_light(level.scene, level.settings, {.threads = options.sources.threads}, log);
}

/// Of the view with no switch thrown, so that pictures of one view in different modes can be compared.
float shared_exposure(Renderer& renderer, const View& view, const FrameLight& light, Size size) {
    renderer.render({.camera = view.camera, .character{.visible = false}}, light, size.scaled(72.0f / size.height));
    return renderer.suggested_exposure().value_or(0);
}

bake::Image read_pixels(Size size) {
    bake::Image image{static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height)};
    image.texels.resize(size.area());
    for (int row = 0; row < size.height; ++row) {
        glReadPixels(0, size.height - 1 - row, size.width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     &image.texels[static_cast<std::size_t>(row) * size.width]);
    }
    return image;
}

void spare_inputs(const Options& options, std::vector<std::filesystem::path> inputs) {
    inputs.insert(inputs.end(), {options.sources.baked, options.walk});
    for (const std::filesystem::path& input : inputs) {
        if (std::error_code missing; std::filesystem::equivalent(input, options.screenshot, missing)) {
            throw bake::Error(fmt::format("{} is an input, and would be replaced. Give --screenshot another name.",
                                          options.screenshot.string()));
        }
    }
}

}  // namespace

void take_screenshot(const Options& options, const Log& log) {
    check_destination(options.screenshot);
    const gl::HeadlessContext context;
    const auto level = std::make_shared<const Level>(options.sources, log);
    spare_inputs(options, level->files);
    View view = stage(*level, options).view;
    GroupMix groups(level, screenshot_light(*level, options, log));
    const Sources& sources = options.sources;
    groups.apply(options.mix, (sources.baked.empty() ? sources.scene : sources.baked).string());
    const FrameLight light = groups.light();
    if (view.overlays.probes == ProbeColors::quantization_error && !light.baked->knows_quantization_error()) {
        log("warning: a packed file does not hold its quantization error. Give a float bake, or no file.");
    }

    const Size size = options.size, drawn = size.scaled(options.supersampling);
    Renderer renderer(level, std::clamp<int>(2 * std::bit_ceil<unsigned>(drawn.height), 512, 2048));
    const bool meter_reference = options.reference && light.baked->empty();
    if (view.auto_exposure && !meter_reference) view.exposure = shared_exposure(renderer, view, light, size);
    if (options.reference) {
        const RadianceImage image =
            trace_reference(*level, groups.choice(), view, size, options.reference_paths, options.sources.threads);
        if (view.auto_exposure && meter_reference) view.exposure = metered_exposure(image.pixels).value_or(0);
        renderer.load(image);
    } else {
        renderer.render(view, light, drawn);
    }

    const gl::Texture picture = gl::make_target(size, GL_RGBA8);
    const gl::Object framebuffer = gl::make_framebuffer({&picture});
    renderer.present(view.exposure, framebuffer.id(), size);
    if (view.overlays.character_probes && !options.reference) {
        const Gui gui(nullptr, size);
        gui.begin_frame();
        draw_weight_labels(view, *light.baked);
        gui.end_frame();
    }
    const bake::Image pixels = read_pixels(size);
    if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
        throw bake::Error(
            fmt::format("OpenGL reported error {:#x}. If it is out of memory, use a smaller --size.", error));
    }
    bake::save(options.screenshot, bake::png_file(pixels));
    log(fmt::format("Saved {} at an exposure of {:.2f}.", options.screenshot.string(), view.exposure));
}

}  // namespace libprobe::viewer
