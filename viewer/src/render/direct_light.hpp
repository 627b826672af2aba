#pragma once

#include <array>
#include <optional>

#include "gl/lamp_images.hpp"
#include "render/meshes.hpp"
#include "view.hpp"

namespace libprobe::viewer {

/// The lights that an engine draws by itself, and their shadow maps. A map is redrawn only when its light or its
/// place changes, since the level is static and the character's shadow needs none.
class DirectLight {
public:
    /// The budget. The lights that matter most where the camera is come first. shaders/lighting.glsl repeats the first.
    static constexpr std::size_t max_lights = 32, max_shadowed_lamps = 8;

    /// Each of the sun's cascades is `map_size` texels wide.
    DirectLight(const Bounds& level_bounds, int map_size);

    /// Leaves another framebuffer bound.
    void update(const std::vector<bake::Light>& lights, const View& view, LevelMeshes& meshes);
    /// Sets the uniforms of shaders/shadows.glsl, and the lights of shaders/lighting.glsl.
    void bind(gl::Program& program, const View& view) const;

private:
    /// A square across the sun's direction. The centre is in the sun's axes, on the side of the level nearest the sun.
    struct Cascade {
        Vector3 center = Vector3::Zero();
        float half_width = 0;

        bool operator==(const Cascade&) const = default;
    };

    void update_cascades(const Vector3& toward_sun, const Camera& camera, LevelMeshes& meshes);
    void update_moments(const Camera& camera);
    void update_lamp_maps(LevelMeshes& meshes);
    void draw_map(const gl::Texture& maps, int layer, int size, const Viewpoint& viewpoint, LevelMeshes& meshes) const;

    Bounds bounds_;
    int sun_size_, lamp_size_;
    gl::Texture sun_maps_, lamp_maps_;
    gl::Object framebuffer_, comparing_sampler_;

    std::vector<bake::Light> lights_;  ///< The directional ones first. The first of those has the cascades.
    gl::LampImages lamp_images_;
    Matrix3 sun_from_world_ = Matrix3::Zero();
    float sun_depth_range_ = 1;
    std::array<Cascade, 4> cascades_;

    /// For VSSM. They have one texel until it is first chosen.
    gl::Texture sun_moments_;
    std::optional<gl::Program> moments_program_;
    std::array<bool, 4> has_moments_{};
    Vector4 moment_origins_ = Vector4::Zero();

    std::array<std::optional<Vec3>, max_shadowed_lamps> mapped_lamps_;  ///< Where each set of six maps was drawn from.
};

}  // namespace libprobe::viewer
