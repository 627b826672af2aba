#pragma once

#include <functional>
#include <map>
#include <string>
#include <tuple>

#include "gl/lightmap_textures.hpp"
#include "gl/program.hpp"
#include "lit_mesh.hpp"
#include "view.hpp"

namespace libprobe::viewer {

/// A mesh in GPU memory.
class GpuMesh {
public:
    explicit GpuMesh(const bake::Mesh& mesh, std::span<const std::array<float, 1>> islands = {});
    void draw() const { draw_triangles(triangles_); }
    /// Of two faces back to back, this shows the one that faces the eye, as a ray of the baker meets it. The triangles
    /// from `first_culled` on show only their fronts.
    void draw_fronts_over_backs(std::uint32_t first_culled = UINT32_MAX) const;

    [[nodiscard]] const Bounds& bounds() const { return bounds_; }

private:
    void draw_triangles(std::uint32_t count) const;

    gl::Object vertex_array_;
    std::vector<gl::Object> buffers_;
    std::uint32_t triangles_;
    Bounds bounds_;
};

/// What shaders/surface.frag is run for.
enum class Pass { depth, gbuffer, transmittance, gouraud };

/// Blended surfaces and glass are see-through; alpha-tested ones are not.
enum class Layer { opaque, see_through };

/// A camera, or one view of a shadow map.
struct Viewpoint {
    Vector3 origin;
    Matrix4 clip_from_offset;
    Vector4 cutting_plane = Vector4::UnitW();  ///< As View has it.
};

/// A scene in GPU memory, and the shaders that its materials need.
class LevelMeshes {
public:
    /// Keeps a reference to `scene`.
    explicit LevelMeshes(const bake::Scene& scene);

    /// From now on, the G-buffer shows the pages of `light` on the meshes of `layout`. Both may be null.
    void set_lightmaps(const std::shared_ptr<const Lightmaps>& layout, const std::shared_ptr<const Lightmaps>& light,
                       LightmapView view);
    /// Empty, or what multiplies the emission of each instance.
    void set_emitter_tints(std::vector<Rgb> tints) { emitter_tints_ = std::move(tints); }

    /// Draws the instances of a layer that are in view. `shading_tag` goes into the G-buffer.
    void draw(Pass pass, Layer layer, const Viewpoint& viewpoint, float shading_tag = 0);
    /// Readies a program to draw meshes that are already in world space, with this material.
    gl::Program& use_material(Pass pass, const bake::Material& material, const Viewpoint& viewpoint);

    [[nodiscard]] bool has_see_through() const { return has_see_through_; }

private:
    [[nodiscard]] bool shows_lightmaps(Pass pass) const {
        return pass == Pass::gbuffer && lightmap_view_ != LightmapView::off;
    }
    void draw_lit(gl::Program& shader, std::span<const LightmapInstance* const> draws);
    const gl::Texture& image(std::uint32_t index, bool srgb);
    GLuint sampler(const bake::Texture& texture);
    gl::Program& program(Pass pass, const std::string& defines);

    const bake::Scene& scene_;
    std::vector<GpuMesh> meshes_;
    std::map<const bake::Instance*, GpuMesh> shadow_casters_;  ///< Of those that hold a bulb: the mesh without it.
    std::vector<std::vector<const bake::Instance*>> instances_by_material_;
    bool has_see_through_ = false;
    std::vector<Rgb> emitter_tints_;

    std::shared_ptr<const Lightmaps> lightmaps_, uploaded_pages_;
    LightmapView lightmap_view_ = LightmapView::off;
    std::vector<gl::LightmapTextures> pages_;
    std::map<std::uint32_t, GpuMesh> lit_meshes_;
    std::vector<std::vector<const LightmapInstance*>> lit_draws_;  ///< For each instance of the scene.

    std::map<std::pair<std::uint32_t, bool>, gl::Texture> images_;
    std::map<std::tuple<bake::Wrap, bake::Wrap, bool>, gl::Object> samplers_;
    std::map<std::string, gl::Program> programs_;
};

}  // namespace libprobe::viewer
