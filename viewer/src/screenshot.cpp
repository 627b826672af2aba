#include "screenshot.hpp"

#include <fmt/core.h>

#include <bit>

#include "gl/headless_context.hpp"
#include "libprobe/bake/inspect.hpp"
#include "reference.hpp"
#include "render/renderer.hpp"
#include "ui/gui.hpp"
#include "ui/markers.hpp"
#include "ui/panel.hpp"

namespace libprobe::viewer {
namespace {

/// Before any time is spent on a bake or a reference.
void check_destination(const std::filesystem::path& file) {
    if (file.extension() != ".png" && file.extension() != ".PNG") {
        throw bake::Error(fmt::format("{}: a screenshot is a PNG. Give a name that ends in .png.", path_text(file)));
    }
    if (!std::filesystem::is_directory(std::filesystem::absolute(file).parent_path())) {
        throw bake::Error(fmt::format("{}: its folder does not exist.", path_text(file)));
    }
}

/// Does what a user would have done in the window before the picture.
void prepare(Session& session, Interaction& state, const Options& options, const Log& log) {
    if (!session.baked() && !options.reference) {
        log("No baked file was given, so the level is baked first.");
        session.bake(BakeKind::full);
    } else if (session.baked() && (options.fault > 0 || options.panel)) {
        session.get_started();
    }
    session.finish_job();
    show_probes(state.view, session, state.view.overlays.probes);
    session.finish_job();
    if (options.verify) session.verify(options.verify_points);
    session.finish_job();
    session.dismiss_messages();

    if (options.fault > session.faults().size()) {
        throw bake::Error(fmt::format("--fault {}: the list has only {}. --verify adds the worst places.",
                                      options.fault, session.faults().size()));
    }
    if (options.fault == 0) return;
    fly_to(state, session, session.faults()[options.fault - 1]);
    state.view.camera = state.destination.value_or(state.view.camera);
    log(state.fault->text);
}

void draw_gui(Interaction& state, Session& session, const Options& options) {
    Gui gui(nullptr, options.size);
    // A panel finds its size in its first frames.
    for (int frames_left = options.panel ? 3 : 0; frames_left >= 0; --frames_left) {
        gui.begin_frame();
        if (options.panel) draw_panels(state, session);
        draw_weight_labels(state.view, *session.light().baked);
        draw_markers(state, session, options.reference_paths);
        gui.end_frame(frames_left == 0);
    }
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
    bake::check_output(options.screenshot, inputs);
}

}  // namespace

void take_screenshot(const Options& options, const Log& log) {
    check_destination(options.screenshot);
    const gl::HeadlessContext context;
    Session session(options.sources, log, options.mix);
    spare_inputs(options, session.level()->files);
    spare_inputs(options, session.settings().files);
    Interaction state(stage(*session.level(), options), options);
    if (!options.selection.empty()) select_item(state, session, options.selection);
    prepare(session, state, options, log);
    View& view = state.view;
    const FrameLight& light = session.light();

    const Size size = options.size, drawn = size.scaled(options.supersampling);
    Renderer renderer(session.level(), std::clamp<int>(2 * std::bit_ceil<unsigned>(drawn.height), 512, 2048));
    const bool meter_reference = options.reference && light.baked->empty();
    if (view.auto_exposure && !meter_reference) view.exposure = shared_exposure(renderer, view, light, size);
    session.show_group_colors(view.switches.group_colors);
    if (options.reference || view.comparison != Comparison::none) {
        const RadianceImage image = trace_reference(session, view, size, options.reference_paths);
        if (view.auto_exposure && meter_reference) view.exposure = metered_exposure(image.pixels).value_or(0);
        options.reference ? renderer.load(image) : renderer.set_reference(&image);
    }
    if (!options.reference) renderer.render(view, light, drawn);

    const gl::Texture picture = gl::make_target(size, GL_RGBA8);
    const gl::Object framebuffer = gl::make_framebuffer({&picture});
    renderer.present(view, framebuffer.id(), size);
    const bool has_gui = view.overlays.character_probes || view.comparison != Comparison::none || options.panel ||
                         state.selected || state.fault;
    if (has_gui && !options.reference) draw_gui(state, session, options);
    bake::Image pixels = read_pixels(size);
    for (auto& texel : pixels.texels) texel[3] = 255;
    if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
        throw bake::Error(
            fmt::format("OpenGL reported error {:#x}. If it is out of memory, use a smaller --size.", error));
    }
    bake::save(options.screenshot, bake::png_file(pixels));
    log(fmt::format("Saved {} at an exposure of {:.2f}.", path_text(options.screenshot), view.exposure));
}

}  // namespace libprobe::viewer
