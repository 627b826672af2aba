#pragma once

// How far a bake's answers are from the light itself: fresh probes are traced at random points of free space, and
// compared with what a query gives there. That holds every error at once: spacing, leaks, noise and quantization.

#include <functional>
#include <span>
#include <vector>

#include "gather/probe_gather.hpp"
#include "libprobe/bake/verification.hpp"
#include "libprobe/grid.hpp"
#include "libprobe/snapshot.hpp"
#include "schedule/scheduler.hpp"
#include "world/world.hpp"

namespace libprobe::bake {

inline constexpr const char* verify_stage = "verifying";

/// Through the corners of an icosahedron, over which the square of any error up to band 2 has its exact mean.
inline constexpr std::array<Vec3, 6> judged_axes{{{0, 0.52573111f, 0.85065081f},
                                                  {0, -0.52573111f, 0.85065081f},
                                                  {0.52573111f, 0.85065081f, 0},
                                                  {-0.52573111f, 0.85065081f, 0},
                                                  {0.85065081f, 0, 0.52573111f},
                                                  {0.85065081f, 0, -0.52573111f}}};

struct ReferenceProbe {
    Vec3 position;
    RadianceSh sh;
    float error = 0;  ///< Its own estimated noise.
    /// The mean of the irradiance for each of the judged_axes and for its opposite. Their difference is band 1.
    std::array<Rgb, 6> even_lux;
};

struct ReferenceOptions {
    std::size_t count = 1000;
    Quality quality{.error = 0.02f, .max_samples = 1 << 15};
    std::uint64_t seed = 0;
    std::optional<AmbientOcclusion> ambient_occlusion;  ///< That the lightmaps were baked with.
};

/// Uniform over the free space of each grid, which gets a share in proportion to its probes. Free space is at least
/// 15 cm from any surface (less in a grid finer than 1 m), and neither in a solid nor behind the scenery. Fewer than
/// `count` come back if there is hardly any.
[[nodiscard]] std::vector<ReferenceProbe> trace_references(const World& world, std::span<const Grid> grids,
                                                           const ReferenceOptions& options, Scheduler& scheduler);

/// At standing height within any of `boxes`, spread as StandingPlaces does. Empty if there is no floor.
[[nodiscard]] std::vector<ReferenceProbe> trace_standing_references(const World& world, std::span<const Box> boxes,
                                                                    float unit, const ReferenceOptions& options,
                                                                    Scheduler& scheduler);

/// What a bake without the leak guard would answer at the references, for a small part of its cost: `level` without
/// leak data, and with the moved and invalid probes around each reference traced again on their lattice points.
[[nodiscard]] Snapshot without_guard(const Tracer& tracer, const BakedLevel& level,
                                     std::span<const ReferenceProbe> references, const Quality& quality,
                                     std::uint64_t seed, Scheduler& scheduler);

/// Leaves those that a report lists, worst first.
void keep_worst(std::vector<Discrepancy>& places);

class VerificationTally {
public:
    void add(const Discrepancy& place, float reference_noise);
    /// The answer at a point where the truth is black.
    void add_black(float lux) { leaks_.push_back(lux); }
    [[nodiscard]] Verification finish() &&;

private:
    std::vector<Discrepancy> places_;
    std::vector<float> noise_, leaks_;
    std::size_t noisy_points_ = 0;
};

[[nodiscard]] Verification verify(std::span<const ReferenceProbe> references,
                                  const std::function<RadianceSh(const Vec3&)>& answer);

/// Against the irradiance itself, as in an IrradianceVerification.
[[nodiscard]] Verification verify_irradiance(std::span<const ReferenceProbe> references,
                                             const std::function<RadianceSh9(const Vec3&)>& answer);

}  // namespace libprobe::bake
