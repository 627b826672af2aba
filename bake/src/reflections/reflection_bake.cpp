#include <fmt/core.h>

#include "core/rgb9e5.hpp"
#include "io/warnings.hpp"
#include "reflections/capture.hpp"
#include "reflections/denoise.hpp"
#include "reflections/prefilter.hpp"
#include "reflections/reflections.hpp"

namespace libprobe::bake {

struct DepthNode {
    float inverse_depth = 0;
    std::uint16_t is_back_face = 0, is_double_sided = 0;  ///< Not bools, which would leave padding in a checkpoint.
};

struct CoarsePass {
    CoarsePass(const Tracer& tracer, const Vec3& position, CubeGrid grid, std::uint64_t seed, float error,
               const CaptureLight& light)
        : capture(tracer, position, grid, seed, error, light),
          denoiser(grid, capture.views(), capture.paths(), light.scale),
          lighting(grid, light.scale) {}

    CubeCapture capture;
    CubeDenoiser denoiser;
    CoarseLighting lighting;
};

namespace {

/// Smaller cubemaps are traced at this size and averaged down, since their own texels are too wide to find a lamp in.
constexpr int min_traced_size = 64;

static_assert(max_storage_scale * rgb9e5_max < max_captured_radiance, "so that a clamped sample is reported");

/// Null where all is traced at the full size: with whole paths, in a small cubemap, and for glossy surfaces, whose
/// light is as sharp as any texture.
std::unique_ptr<CoarsePass> coarse_pass(const Tracer& tracer, const Vec3& position, CubeGrid grid, std::uint64_t seed,
                                        float error, const IrradianceCache& cache, const KeptView& kept) {
    const int scale = std::min(4, grid.size / min_traced_size);
    if (cache.map == nullptr || scale == 1 || tracer.materials() == MaterialModel::pbr) return nullptr;
    return std::make_unique<CoarsePass>(tracer, position, CubeGrid{grid.size / scale}, seed, error,
                                        CaptureLight{cache, scale, nullptr, kept});
}

std::vector<float> chain_roughnesses(int levels) {
    std::vector<float> roughnesses;
    for (int level = 1; level < levels; ++level) roughnesses.push_back(roughness_of_level(level, levels));
    return roughnesses;
}

DepthNode trace_depth_node(const Geometry& geometry, const Vec3& position, std::size_t index) {
    constexpr int nodes = ReflectionProbe::depth_nodes;
    const CubeTexel node = CubeGrid{nodes}.texel(index);
    // Nudged off the axes and diagonals, along which a ray from a room's centre meets seams between triangles exactly.
    const auto coordinate = [](int i, float nudge) { return 2 * (static_cast<float>(i) + nudge) / (nodes - 1) - 1; };
    const Vector3 toward =
        to_eigen(cube_direction({node.face, coordinate(node.x, 0.003f), coordinate(node.y, 0.007f)}));
    const auto hit = geometry.intersect({to_eigen(position), toward.normalized()}, Surfaces::solid);
    if (!hit) return {};
    return {toward.norm() / std::max(hit->distance, 1e-6f), hit->normal.dot(toward) > 0,
            geometry.material(hit->id.instance).double_sided};
}

}  // namespace

class ReflectionBake::Steps {
public:
    Steps(const Tracer& tracer, const ReflectionPlacement& placement, std::uint64_t seed, float error,
          const IrradianceCache& cache, const KeptView& kept)
        : geometry_(tracer.geometry()),
          probe_{.position = placement.position,
                 .box = placement.box,
                 .resolution = std::max(placement.resolution, min_reflection_resolution),
                 .turned_box = placement.turned_box},
          traced_{std::max(probe_.grid(0).size, min_traced_size)},
          coarse_(coarse_pass(tracer, placement.position, traced_, mix_seed(seed, 0), error, cache, kept)),
          capture_(tracer, placement.position, traced_, seed, error, {cache, 1, coarse_lighting(), kept}),
          denoiser_(traced_, capture_.views(), capture_.paths(), 1, coarse_lighting()),
          prefilter_(probe_.grid(0), mirror_, chain_roughnesses(probe_.levels())) {}

    Stages stages() {
        co_yield fill_stage(reflection_trace_stage, depths_, ReflectionProbe::depth_values, 256,
                            [this](std::size_t i) { return trace_depth_node(geometry_, probe_.position, i); });
        if (coarse_) {
            co_yield coarse_->capture.stages();
            co_yield coarse_->denoiser.stages();
            co_yield coarse_->lighting.stages(coarse_->capture.views(), coarse_->denoiser);
        }
        co_yield capture_.stages();
        co_yield denoiser_.stages();
        co_yield fill_stage(reflection_filter_stage, mirror_, probe_.grid(0).texels(), 512,
                            [this](std::size_t i) { return mirror_texel(i); });
        co_yield prefilter_.stages();
        probe_.scale = storage_scale(prefilter_.largest_channel());
        co_yield fill_stage(reflection_filter_stage, probe_.texels, probe_.level_offset(probe_.levels()), 4096,
                            [this](std::size_t i) { return encoded_texel(i); });
    }

    BakedReflection take() {
        for (const DepthNode& node : depths_) probe_.inverse_depths.push_back(node.inverse_depth);
        std::vector<Warning> found = warnings();
        return {std::make_shared<const ReflectionProbe>(std::move(probe_)), std::move(found)};
    }

private:
    [[nodiscard]] const CoarseLighting* coarse_lighting() const { return coarse_ ? &coarse_->lighting : nullptr; }

    [[nodiscard]] Rgb mirror_texel(std::size_t index) const {
        const auto [face, x, y] = probe_.grid(0).texel(index);
        const int across = traced_.size / probe_.grid(0).size;
        Rgb sum;
        for (int i = 0; i < across * across; ++i) {
            sum = sum + denoiser_.radiance(traced_.index({face, x * across + i % across, y * across + i / across}));
        }
        return sum * (1.0f / (across * across));
    }

    [[nodiscard]] std::uint32_t encoded_texel(std::size_t index) const {
        int level = 0;
        while (index >= probe_.level_offset(level + 1)) ++level;
        return encode_rgb9e5(prefilter_.radiance(level, index - probe_.level_offset(level)) * (1 / probe_.scale));
    }

    [[nodiscard]] std::vector<Warning> warnings() const {
        const auto& [x, y, z] = probe_.position;
        const std::string place = fmt::format("[{:g}, {:g}, {:g}]", x, y, z);
        std::vector<Warning> found;

        // Back faces alone may be a room whose walls face outward, so a probe that found light needs nearly all,
        // and of a kind that an engine does not draw.
        const bool is_lit = prefilter_.largest_channel() > 0;
        const auto back_faces = std::ranges::count_if(
            depths_, [&](const DepthNode& node) { return node.is_back_face && !(is_lit && node.is_double_sided); });
        const float share = static_cast<float>(back_faces) / static_cast<float>(depths_.size());
        if (share > (is_lit ? 0.9f : 0.4f)) {
            found.push_back(make_warning(
                "buried-reflection", place,
                "the reflection probe at {} seems to be inside a solid: {:.0f}% of what it sees is back faces. "
                "Move it into open space.",
                place, 100 * share));
        }
        if (const float limit = rgb9e5_max * probe_.scale; prefilter_.largest_channel() > limit) {
            found.push_back(
                make_warning("clipped-reflection", place,
                             "the reflection probe at {} sees light beyond {:.1e} cd/m^2, which is clipped. "
                             "Check the units of the sky, the lights and the emission.",
                             place, limit));
        }
        return found;
    }

    const Geometry& geometry_;
    ReflectionProbe probe_;
    CubeGrid traced_;
    std::vector<DepthNode> depths_;
    std::vector<Rgb> mirror_;
    std::unique_ptr<CoarsePass> coarse_;
    CubeCapture capture_;
    CubeDenoiser denoiser_;
    CubePrefilter prefilter_;
};

ReflectionBake::ReflectionBake(const Tracer& tracer, const ReflectionPlacement& placement, std::uint64_t seed,
                               float error, const IrradianceCache& cache, const KeptView& kept)
    : steps_(std::make_unique<Steps>(tracer, placement, seed, error, cache, kept)) {}

ReflectionBake::~ReflectionBake() = default;

Stages ReflectionBake::stages() {
    return steps_->stages();
}

BakedReflection ReflectionBake::take() {
    return steps_->take();
}

BakedReflection bake_reflection_probe(const Tracer& tracer, const ReflectionPlacement& placement, std::uint64_t seed,
                                      float error, Scheduler& scheduler, const IrradianceCache& cache,
                                      const KeptView& kept) {
    ReflectionBake bake(tracer, placement, seed, error, cache, kept);
    bake.stages().run(scheduler);
    return bake.take();
}

}  // namespace libprobe::bake
