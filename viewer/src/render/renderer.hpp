#pragma once

#include <array>
#include <memory>

#include "frame_light.hpp"
#include "level.hpp"
#include "libprobe/sh.hpp"
#include "picture.hpp"
#include "render/direct_light.hpp"
#include "render/overlays.hpp"

namespace libprobe::viewer {

/// A deferred renderer: the probes are read once a pixel, however many surfaces overlap there.
class Renderer {
public:
    Renderer(std::shared_ptr<const Level> level, int shadow_map_size);

    /// Draws the view as radiance, and keeps it.
    void render(const View& view, const FrameLight& light, Size size);
    /// Keeps an image that was made elsewhere, in place of that.
    void load(const RadianceImage& image);
    /// What present() compares that with, if the view asks for it. It may be null.
    void set_reference(const RadianceImage* image);
    /// Exposes, tone-maps and resizes what was kept, to fill a framebuffer.
    void present(const View& view, GLuint framebuffer, Size size);

    /// What suits the last render(), with its overlays left out.
    [[nodiscard]] std::optional<float> suggested_exposure() const { return suggested_exposure_; }

private:
    struct Targets {
        explicit Targets(Size target_size);

        Size size;
        std::array<gl::Texture, 6> surfaces;  ///< In the order of the outputs of shaders/surface.frag.
        gl::Texture radiance, depth;
        gl::Object gbuffer, picture;
    };

    void resize(Size size);
    void draw_surfaces(Layer layer, const View& view, const FrameLight& light, const Viewpoint& viewpoint);
    void draw_character(const View& view, const FrameLight& light, const Viewpoint& viewpoint);
    void draw_sky(const bake::Sky& sky, const Camera& camera);
    void light_surfaces(const View& view, const FrameLight& light);
    void bind_lighting(gl::Program& program, const View& view, const FrameLight& light) const;
    void meter();
    void fill_screen(GLenum depth_test) const;

    std::shared_ptr<const Level> level_;
    LevelMeshes meshes_;
    DirectLight direct_light_;
    LightTextures light_textures_;
    std::optional<OverlayRenderer> overlays_;  ///< Made at first use, to spare its shaders' compile time.
    gl::Program sky_program_, lighting_program_, display_program_;
    bake::Sky uploaded_sky_;
    RadianceSh sky_light_;  ///< Of `uploaded_sky_`, before its rotation and intensity.
    gl::Texture sky_image_, meter_image_;
    gl::Object no_attributes_, meter_framebuffer_, smooth_sampler_;
    std::unique_ptr<Targets> targets_;
    std::optional<gl::Texture> reference_;
    std::optional<float> suggested_exposure_;
};

}  // namespace libprobe::viewer
