#include "render/overlays.hpp"

#include "libprobe/runtime/reflection_set.hpp"
#include "render/shader_sources.hpp"

namespace libprobe::viewer {

/// The attributes of shaders/sphere.vert.
struct OverlayRenderer::Sphere {
    Vec3 center;
    float radius = 0;
    RadianceSh sh;
    Vec3 facts;  ///< As shaders/probe_sphere.frag describes them.

    Sphere(const Vector3& position, float size) : center(to_vec3(position)), radius(size) {}
    Sphere(const BakedLight& light, ProbeId id, float size, bool ringed = false) : radius(size) {
        const runtime::ProbeInfo probe = light.probe(id);
        center = probe.position;
        sh = probe.sh;
        facts = {probe.valid ? probe.moved : 2.0f, light.quantization_error(id).value_or(-1), ringed ? 1.0f : 0.0f};
    }
};

/// The attributes of shaders/line.vert.
struct OverlayRenderer::Line {
    Vector3 from, to;
    Rgb color;
    float pixels = 1.5f;  ///< Its width in a picture 720 high.
};

OverlayRenderer::OverlayRenderer()
    : sphere_program_({shader_source("sphere.vert")}, probe_sources({"sphere.glsl", "probe_sphere.frag"})),
      ball_program_({shader_source("sphere.vert")}, probe_sources({"sphere.glsl", "mirror_ball.frag"})),
      line_program_({shader_source("line.vert")}, {shader_source("line.frag")}) {}

OverlayRenderer::Batch OverlayRenderer::upload(const std::vector<Sphere>& spheres) {
    Batch batch{gl::make_vertex_array(), gl::make_buffer(GL_ARRAY_BUFFER, std::as_bytes(std::span(spheres))),
                static_cast<GLsizei>(spheres.size())};
    gl::set_attribute(0, 4, sizeof(Sphere), offsetof(Sphere, center), 1);
    for (GLuint i = 0; i < 4; ++i) {
        gl::set_attribute(1 + i, 3, sizeof(Sphere), offsetof(Sphere, sh) + i * sizeof(Rgb), 1);
    }
    gl::set_attribute(5, 3, sizeof(Sphere), offsetof(Sphere, facts), 1);
    return batch;
}

OverlayRenderer::Batch OverlayRenderer::upload(const std::vector<Line>& lines) {
    Batch batch{gl::make_vertex_array(), gl::make_buffer(GL_ARRAY_BUFFER, std::as_bytes(std::span(lines))),
                static_cast<GLsizei>(lines.size())};
    gl::set_attribute(0, 3, sizeof(Line), offsetof(Line, from), 1);
    gl::set_attribute(1, 3, sizeof(Line), offsetof(Line, to), 1);
    gl::set_attribute(2, 4, sizeof(Line), offsetof(Line, color), 1);
    return batch;
}

void OverlayRenderer::draw(const std::shared_ptr<const BakedLight>& light, const LightTextures& textures,
                           const View& view, Size size) {
    for (const gl::Program* program : {&sphere_program_, &ball_program_, &line_program_}) {
        program->use();
        program->set("eye", view.camera.eye);
        program->set("clip_from_offset", view.camera.clip_from_offset(size.aspect()));
        program->set("aspect", size.aspect());
        program->set("white", std::exp2(-view.exposure));
    }
    const Overlays& overlays = view.overlays;
    if (overlays.probes != ProbeColors::hidden || overlays.bricks) {
        if (light != gathered_light_ || overlays != gathered_overlays_) gather_grids(*light, overlays);
        gathered_light_ = light;
        gathered_overlays_ = overlays;
        draw_spheres(grid_spheres_, overlays.probes, view);
        draw_lines(grid_lines_);
    }
    draw_markers(*light, view);
    if (overlays.mirror_balls) draw_reflection_probes(*light, textures, view);
}

/// A box often lies in the walls, or against another, so it is drawn a little smaller.
void OverlayRenderer::outline(const Bounds& whole, const Rgb& color, float pixels, std::vector<Line>& lines) {
    const Bounds box(whole.min() + 0.005f * whole.sizes(), whole.max() - 0.005f * whole.sizes());
    const auto corner = [&](int bits) { return box.corner(static_cast<Bounds::CornerType>(bits)); };
    for (int from = 0; from < 8; ++from) {
        for (const int step : {1, 2, 4}) {
            if (!(from & step)) lines.push_back({corner(from), corner(from | step), color, pixels});
        }
    }
}

void OverlayRenderer::outline_bricks(const runtime::ProbeSet& probes, std::size_t volume, const Overlays& overlays,
                                     std::vector<Line>& lines) {
    // For spacings of 1/8 m, 1/4 m and so on, and round again from 8 m.
    constexpr std::array<Rgb, 6> colors{
        {{1, 0.1f, 0.1f}, {1, 0.8f, 0}, {0.1f, 1, 0.1f}, {0, 0.8f, 1}, {0.2f, 0.2f, 1}, {1, 0.2f, 1}}};
    for (std::size_t i = 0; i < probes.volume(volume).brick_count; ++i) {
        const Grid grid = probes.brick(volume, i).grid;
        const int axis = overlays.slice_axis;
        if (axis >= 0 && (overlays.slice_at < grid.bounds.min[axis] || overlays.slice_at >= grid.bounds.max[axis]))
            continue;
        const auto octave = static_cast<std::size_t>(std::lround(std::log2(grid.spacing(0))) + 3 + 12 * colors.size());
        outline(to_eigen(grid.bounds), colors[octave % colors.size()], 1.2f, lines);
    }
}

void OverlayRenderer::gather_grids(const BakedLight& light, const Overlays& overlays) {
    std::vector<Sphere> spheres;
    std::vector<Line> lines;
    for (std::size_t volume = 0; volume < light.probes().volume_count(); ++volume) {
        if (overlays.bricks) outline_bricks(light.probes(), volume, overlays, lines);
        for (const std::size_t index : light.shown(volume, overlays)) {
            const float radius = light.sphere_radius({volume, index}, overlays);
            const Vector3 position = to_eigen(spheres.emplace_back(light, ProbeId{volume, index}, radius).center);
            const Vector3 home = light.lattice_point({volume, index}).value_or(position);
            if (home != position) lines.push_back({home, position, {1, 0.5f, 0}});
        }
    }
    grid_spheres_ = upload(spheres);
    grid_lines_ = upload(lines);
}

/// The selected probe, and those that light the character.
void OverlayRenderer::draw_markers(const BakedLight& light, const View& view) const {
    const Overlays& overlays = view.overlays;
    std::vector<Sphere> spheres;
    std::vector<Line> lines;
    const auto mark = [&](ProbeId id) {
        spheres.emplace_back(light, id, 1.3f * light.sphere_radius(id, overlays), true);
    };
    if (overlays.selected && light.contains(*overlays.selected)) mark(*overlays.selected);
    if (overlays.character_probes && view.shows_character()) {
        for (const auto& [volume, index, weight] :
             light.influences(view.character.position, view.switches.leak_guard)) {
            mark({volume, index});
            if (weight <= 0) continue;
            lines.push_back({view.character.position, to_eigen(spheres.back().center), {0, 0.8f, 1}, 1 + 12 * weight});
        }
    }
    draw_spheres(upload(spheres), overlays.probes == ProbeColors::hidden ? ProbeColors::irradiance : overlays.probes,
                 view);
    draw_lines(upload(lines));
}

void OverlayRenderer::draw_reflection_probes(const BakedLight& light, const LightTextures& textures, const View& view) {
    ball_program_.use();
    textures.bind(ball_program_);
    ball_program_.set("roughness", view.overlays.ball_roughness);
    std::vector<Line> edges;
    const runtime::ReflectionSet reflections(light.probes());
    for (std::size_t i = 0; i < reflections.size(); ++i) {
        const runtime::ReflectionProbeInfo probe = reflections.probe(i);
        const Batch ball = upload({Sphere(to_eigen(probe.position), 0.4f * view.character.scale)});
        ball_program_.set("probe", static_cast<int>(i));
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, ball.count);
        if (!probe.box) continue;

        const TurnedBox room = probe.turned_box.value_or(TurnedBox{});
        const Vector3 half = to_eigen(room.size) / 2;
        const std::size_t first = edges.size();
        outline(probe.turned_box ? Bounds(-half, half) : to_eigen(*probe.box), {0.1f, 1, 0.5f}, 2.5f, edges);
        const Eigen::Quaternionf turn(room.rotation.data());
        for (Line& edge : std::span(edges).subspan(first)) {
            edge.from = turn * edge.from + to_eigen(room.center);
            edge.to = turn * edge.to + to_eigen(room.center);
        }
    }
    draw_lines(upload(edges));
}

void OverlayRenderer::draw_spheres(const Batch& batch, ProbeColors colors, const View& view) const {
    if (batch.count == 0) return;
    sphere_program_.use();
    sphere_program_.set("colors", static_cast<int>(colors));
    sphere_program_.set("basis", static_cast<int>(view.switches.basis));
    glBindVertexArray(batch.vertex_array.id());
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, batch.count);
}

void OverlayRenderer::draw_lines(const Batch& batch) const {
    if (batch.count == 0) return;
    line_program_.use();
    glBindVertexArray(batch.vertex_array.id());
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, batch.count);
}

}  // namespace libprobe::viewer
