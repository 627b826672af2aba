#pragma once

#include <memory>

#include "baked_light.hpp"
#include "gl/light_textures.hpp"

namespace libprobe::viewer {

/// Draws probes as spheres, reflection probes as mirror balls, and the lines that go with them.
class OverlayRenderer {
public:
    OverlayRenderer();

    /// Into the bound framebuffer, which holds the level's radiance and depth.
    void draw(const std::shared_ptr<const BakedLight>& light, const LightTextures& textures, const View& view,
              Size size);

private:
    /// Instances of one primitive, in GPU memory.
    struct Batch {
        gl::Object vertex_array, buffer;
        GLsizei count = 0;
    };
    struct Sphere;
    struct Line;

    static Batch upload(const std::vector<Sphere>& spheres);
    static Batch upload(const std::vector<Line>& lines);
    static void outline(const Bounds& whole, const Rgb& color, float pixels, std::vector<Line>& lines);
    static void outline_bricks(const runtime::ProbeSet& probes, std::size_t volume, const Overlays& overlays,
                               std::vector<Line>& lines);
    void gather_grids(const BakedLight& light, const Overlays& overlays);
    void draw_spheres(const Batch& batch, ProbeColors colors, const View& view) const;
    void draw_markers(const BakedLight& light, const View& view) const;
    void draw_reflection_probes(const BakedLight& light, const LightTextures& textures, const View& view);
    void draw_lines(const Batch& batch) const;

    gl::Program sphere_program_, ball_program_, line_program_;
    /// The grids are gathered again only when one of these two changes.
    std::shared_ptr<const BakedLight> gathered_light_;
    Overlays gathered_overlays_;
    Batch grid_spheres_, grid_lines_;
};

}  // namespace libprobe::viewer
