#pragma once

#include "solve/cell_map.hpp"
#include "trace/vertex.hpp"

namespace libprobe::bake {

/// What the solve found in a cell, in lux. It is solved twice, from the even and the odd spots.
struct SolvedLight {
    Rgb irradiance;  ///< The mean of the two halves.
    /// Means of the channels. Half the halves' difference has the spread of the mean's own noise.
    float noise = 0;
    /// The error that comes from the size of cells, as each half tells it. Their product is free of noise.
    std::array<float, 2> bias{};
};

/// The parts of a cell's light that a ray may read.
enum LightPart : std::uint8_t { whole_light, indirect_light };

/// By LightPart. The direct light is what light samples bring.
struct alignas(64) CellLight : std::array<SolvedLight, 2> {
    /// Lux of direct light that a ray might find here, although the spots may all lie in shadow.
    float possible_direct = 0;
};

/// A level's light on its surfaces, frozen for reading. It only refers to its parts.
struct SurfaceLight {
    const Tracer& tracer;
    const CellMap& map;
    std::span<const CellLight> light;  ///< For each cell. Empty before the first solve.
};

/// One sample of the irradiance that light samples bring to a surface. Cosine-distributed rays bring the rest.
inline Color direct_lux(PathContext& context, const Vector3& position, const Vector3& normal, Sampler& sampler) {
    const auto response = [&](const Vector3& wi) {
        const float cosine = std::max(0.0f, normal.dot(wi));
        return BsdfValue{Color::Constant(cosine), cosine / pi};
    };
    Color sum = Color::Zero();
    sample_lights(context, {position, normal, &context.tracer.lights().for_surfaces}, 1, sampler, response,
                  [&](const Vector3& /*wi*/, const Color& lux) { sum += lux; });
    return sum.sum() < infinity ? sum : Color::Zero();
}

/// Where a ray met a surface, and the cells that may lie there.
struct Arrival {
    Ray ray;
    std::optional<Hit> hit;
    CellMap::Range cells;

    /// On the surface, or so far off that all the level sees it the same way.
    [[nodiscard]] Vector3 point() const { return ray.origin + ray.direction * (hit ? hit->distance : 1e6f); }
};

/// A few rays that are cast together. Following a ray waits for memory four times, and so each wait is shared.
class RayBundle {
public:
    static constexpr std::size_t capacity = 16;

    void add(const Ray& ray) { rays_[size_++] = ray; }
    void clear() { size_ = 0; }
    [[nodiscard]] std::size_t size() const { return size_; }

    void cast(const SurfaceLight& surfaces);
    [[nodiscard]] Arrival operator[](std::size_t i) const { return {rays_[i], hits_[i], cells_[i]}; }

private:
    std::size_t size_ = 0;
    std::array<Ray, capacity> rays_;
    std::array<std::optional<Hit>, capacity> hits_;
    std::array<CellMap::Range, capacity> cells_;
};

/// A cell outshines a reader if its direct light is this many times the reader's irradiance.
inline constexpr float outshining = 4;

/// Follows rays from one probe or one cell until they reach a cell whose light can stand for the rest of the path:
///
///     L = w_hit Le + albedo / pi  E(cell)  +  what the specular lobe reflects.
///
/// Emission, the sky, textures and the lobe are as exact as in a whole path. Where no cell fits, the ray goes on as a
/// path, with a light sample and a bounce.
class CellReader {
public:
    /// Cells are not read from nearer than `least_distance` times their radius, where one would fill much of the view.
    CellReader(const SurfaceLight& surfaces, float least_distance)
        : context{surfaces.tracer},
          surfaces_(surfaces),
          geometry_(surfaces.tracer.geometry()),
          least_distance_(least_distance) {}

    /// The irradiance around the reader, which tells which cells to be wary of.
    void expect(const Color& irradiance) { expected_ = irradiance; }

    /// Returns the radiance that is known without any cell, and calls `read(cell, part, weight)` for each cell whose
    /// irradiance, times `weight`, adds to it. `from` is as for a path.
    template <class Read>
    Color follow(const Arrival& first, const Departure& from, Sampler& sampler, const Read& read) {
        if (context.tracer.materials() == MaterialModel::pbr)
            return follow_with<PbrScattering>(first, from, sampler, read);
        return follow_with<DiffuseScattering>(first, from, sampler, read);
    }

    /// The same, with the cells' light added.
    Color radiance(const Arrival& first, const Departure& from, Sampler& sampler) {
        Color cached = Color::Zero();
        const Color exact = follow(first, from, sampler, [&](std::uint32_t cell, LightPart part, const Color& weight) {
            cached += weight * to_eigen(surfaces_.light[cell][part].irradiance);
        });
        return exact + cached;
    }

    /// One ray by itself, where a RayBundle does not fit.
    [[nodiscard]] Arrival cast(const Ray& ray) const {
        Arrival arrival{ray, geometry_.intersect(ray, Surfaces::all)};
        if (const auto& hit = arrival.hit)
            arrival.cells = surfaces_.map.candidates(
                arrival.point(), hit->normal.dot(ray.direction) < 0 ? hit->normal : Vector3(-hit->normal));
        return arrival;
    }

    /// The cell of a surface that was met from `distance` away.
    [[nodiscard]] std::optional<std::uint32_t> cell_at(const Surface& surface, float distance,
                                                       CellMap::Range candidates) {
        const Vector3 point = surface.above();
        const auto [first, last] = candidates;
        for (std::uint32_t i = first; i < last; ++i) {
            const Cell& cell = surfaces_.map.cells()[i];
            if (to_eigen(cell.normal).dot(surface.normal) < cell_facing ||
                (to_eigen(cell.anchor) - point).squaredNorm() > cell.radius * cell.radius)
                continue;
            if (distance < least_distance_ * cell.radius) break;
            if (last - first == 1 && is_trusted(i)) return i;
            ++context.rays;
            if (!sees_anchor(geometry_, point, cell.anchor)) continue;
            if (!surfaces_.light.empty()) last_proven_ = to_eigen(surfaces_.light[i][whole_light].irradiance);
            return i;
        }
        return std::nullopt;
    }

    PathContext context;

private:
    /// A cell's direct light may end at a shadow's edge. Where it is much more than the reader's own, a mean across
    /// that edge would swamp the reader, and so the ray takes a light sample at the very point.
    [[nodiscard]] bool outshines_reader(std::uint32_t cell) const {
        return !surfaces_.light.empty() && surfaces_.light[cell].possible_direct > outshining * mean(expected_);
    }

    /// Whether the only cell of a leaf may be read with no ray to its anchor. Every spot there saw the anchor, so a
    /// wall could cut off a sliver at most. And the light must be, in every channel, like the reader's own or like that
    /// of a cell which the reader has just seen the anchor of, so that a sliver could change nothing that shows.
    [[nodiscard]] bool is_trusted(std::uint32_t cell) const {
        constexpr float brightest_trusted = 3, darkest_trusted = 8;
        if (surfaces_.light.empty()) return false;
        const Color irradiance = to_eigen(surfaces_.light[cell][whole_light].irradiance);
        const auto is_like = [&](const Color& known) {
            return (irradiance * darkest_trusted >= known && irradiance <= brightest_trusted * known).all();
        };
        return is_like(expected_) || is_like(last_proven_);
    }

    template <class Scattering, class Read>
    LIBPROBE_FLATTEN Color follow_with(const Arrival& first, Departure from, Sampler& sampler, const Read& read) {
        constexpr std::uint32_t wary_depth = 2;  // From then on, the ray is one of many that spread widely.
        Color light = Color::Zero(), throughput = Color::Ones();
        Ray ray = first.ray;
        for (std::uint32_t depth = 0;; ++depth) {
            ++context.rays;
            const std::optional<Hit> hit = depth == 0 ? first.hit : geometry_.intersect(ray, Surfaces::all);
            if (!hit) return light + throughput * light_of_sky(ray, from);
            const Surface surface = read_surface(geometry_, ray, *hit);
            light += throughput * light_of_emitter(surface, ray, *hit, from);

            sampler.seek(dimensions_per_vertex * (depth + 1));
            if (surface.transmission > 0 && sampler.next_1d() < surface.transmission) {
                throughput *= surface.tint;
                ray.origin = surface.below();
                continue;
            }
            Scattering scattering(geometry_, ray, *hit, surface);
            if (!((throughput * scattering.albedo()).maxCoeff() > 0)) return light;
            const CellMap::Range near =
                depth == 0 ? first.cells : surfaces_.map.candidates(surface.position, surface.normal);
            if (const auto cell = cell_at(surface, depth < wary_depth ? hit->distance : infinity, near)) {
                const Color weight = throughput * scattering.take_matte(sampler) * (1 / pi);
                const bool samples_lights = outshines_reader(*cell);
                if (samples_lights) light += weight * direct_lux(context, surface.above(), surface.normal, sampler);
                read(*cell, samples_lights ? indirect_light : whole_light, weight);
                // A faint lobe is followed only now and then.
                const float chance = survival_chance((throughput * scattering.albedo()).maxCoeff(), 0);
                if (!(chance > 0) || (chance < 1 && sampler.next_1d() >= chance)) return light;
                throughput /= chance;
            }

            from = {surface.above(), surface.normal, &context.tracer.lights().for_surfaces};
            sample_lights(
                context, from, throughput.maxCoeff(), sampler,
                [&](const Vector3& wi) { return scattering.evaluate(wi); },
                [&](const Vector3& /*wi*/, const Color& reflected) { light += throughput * reflected; });
            const float survival = survival_chance((throughput * scattering.albedo()).maxCoeff(), depth);
            sampler.seek(dimensions_per_vertex * (depth + 2) - 4);
            const auto bounce = scattering.sample(sampler);
            if (!bounce || (survival < 1 && sampler.next_1d() >= survival)) return light;
            throughput *= bounce->weight / survival;
            from.density = bounce->pdf;
            ray = {from.position, bounce->wi};
        }
    }

    SurfaceLight surfaces_;
    const Geometry& geometry_;
    float least_distance_;
    Color expected_ = Color::Zero(), last_proven_ = Color::Zero();
};

}  // namespace libprobe::bake
