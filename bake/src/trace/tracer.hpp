#pragma once

#include "geometry/geometry.hpp"
#include "libprobe/bake/settings.hpp"
#include "math/sampler.hpp"
#include "schedule/stages.hpp"

namespace libprobe::bake {

class BrightPatches;
class Lights;
struct Lighting;

/// What a camera ray met first, for a filter to tell edges from noise.
struct FirstSurface {
    Color albedo = Color::Zero();
    Vector3 normal = Vector3::Zero();  ///< The shading normal, toward the camera.
    float distance = infinity;         ///< Infinite for the sky.
};

struct CameraSample {
    Color emitted = Color::Zero();  ///< Sky or emission seen directly. It has no noise but that of the ray's direction.
    Color direct = Color::Zero();   ///< The samples of the lights taken at the first surface.
    Color indirect = Color::Zero();  ///< All the rest.
    FirstSurface surface;
};

enum class Bounces {
    all,
    none,   ///< Stops after CameraSample::direct.
    unlit,  ///< Stops before it, with the emission and the surface.
    only,   ///< Leaves out CameraSample::direct.
};

/// One lighting of a level, ready for paths. Any thread may use it.
class Tracer {
public:
    static constexpr std::uint32_t usual_photons = 1 << 14;

    /// Keeps a reference to `geometry`. It follows `photons` from the lights, to find what they light brightly.
    Tracer(const Geometry& geometry, const Lighting& lighting, MaterialModel materials,
           std::uint32_t photons = usual_photons);
    ~Tracer();

    /// One sample of the radiance that arrives at the ray's origin, in cd/m^2. Punctual lights are not visible.
    /// The caller may have drawn up to 4 times from `sampler`, to place the ray.
    [[nodiscard]] CameraSample trace_camera_ray(const Ray& ray, const Sampler& sampler,
                                                Bounces bounces = Bounces::all) const;

    [[nodiscard]] const Sky& sky() const;
    /// The sky alone, looking along `direction`.
    [[nodiscard]] Color sky_radiance(const Vector3& direction) const;

    /// What a path brings that finds a lit surface or the sky, roughly, in cd/m^2.
    [[nodiscard]] float bright_radiance() const;
    /// Brings that up to date after the lights have changed. It only pauses, and they may change again meanwhile.
    [[nodiscard]] Stages measure_brightness();

    [[nodiscard]] const Geometry& geometry() const { return geometry_; }
    [[nodiscard]] const Lights& lights() const { return *lights_; }
    /// Changing them leaves the patches as they were, which then steer paths less well but no less correctly.
    [[nodiscard]] Lights& lights() { return *lights_; }
    [[nodiscard]] const BrightPatches& patches() const { return *patches_; }
    [[nodiscard]] MaterialModel materials() const { return materials_; }

private:
    const Geometry& geometry_;
    std::unique_ptr<Lights> lights_;
    std::unique_ptr<BrightPatches> patches_;
    float lit_radiance_;
    MaterialModel materials_;
};

}  // namespace libprobe::bake
