// What stands between a level and its daylight: a dome that shows the sky, and emitters that would turn it off.

#include "defaults/draft_level.hpp"
#include "lights/grouped_lighting.hpp"
#include "lights/lamps.hpp"
#include "material/surface.hpp"
#include "math/sampler.hpp"
#include "math/sampling.hpp"
#include "space/backdrop.hpp"
#include "space/facets.hpp"

namespace libprobe::bake {
namespace {

bool has_light_from_afar(const DraftLevel& level) {
    const auto is_sun = [](const Light& light) { return light.type == LightType::directional; };
    const auto shines = [&](const auto& owner) {
        return !is_black(owner.sky) || std::ranges::any_of(owner.lights, is_sun);
    };
    return shines(level.settings) || level.settings.time_of_day || std::ranges::any_of(level.scene.lights, is_sun) ||
           std::ranges::any_of(level.settings.light_groups, shines);
}

/// As a picture of the sky does, and not as a hall with lamps in its texture. One that reflects too may be a glowing
/// room, unless there is daylight for it to let in.
bool glows_all_over(const DraftLevel& level, std::uint32_t instance) {
    const Material& material = level.geometry.material(instance);
    if (material.base_color != Rgb{} && !has_light_from_afar(level)) return false;
    float glowing = 0;
    for (const EmissiveParts::Part& part : level.geometry.emissive_parts(instance).parts)
        glowing += part.mean > 0 ? part.share : 0;
    const auto triangles =
        static_cast<float>(level.scene.meshes[level.scene.instances[instance].mesh].triangles.size());
    return material.is_unlit || glowing > triangles / 2;
}

/// Whether the level stands on a floor of `shell`, as in a room.
bool stands_on(const DraftLevel& level, std::span<const std::uint32_t> shell, const Bounds& rest) {
    constexpr float step = 1;  // Metres.
    const Vector3 foot(rest.center().x(), rest.min().y() + step, rest.center().z());
    bool found = false;
    level.geometry.for_each_triangle(
        Bounds(Vector3(foot - 2 * step * Vector3::UnitY()), foot), Surfaces::solid, [&](TriangleId id) {
            found |= std::ranges::count(shell, id.instance) > 0 &&
                     is_level_surface(area_vector(level.geometry, id.instance, level.geometry.corners(id)));
        });
    return found;
}

/// By random walks from its triangles.
bool sees_open_sky(const DraftLevel& level, std::uint32_t instance) {
    constexpr std::uint32_t walks = 512, steps = 16;
    const std::vector<EmissiveParts::Part>& parts = level.geometry.emissive_parts(instance).parts;
    for (std::uint32_t walk = 0; walk < walks; ++walk) {
        Sampler sampler(0, walk);
        const Triangle triangle = level.geometry.triangle({instance, parts[walk * parts.size() / walks].triangle});
        const auto& [a, b, c] = triangle.corners;
        const Vector3 normal = area_vector(level.geometry, instance, triangle.corners).stableNormalized();
        Surface from{(a + b + c) / 3, normal, 4 * triangle.tolerance};
        for (std::uint32_t step = 0; step < steps && from.normal.squaredNorm() > 0.5f; ++step) {
            const Ray ray{from.above(), Frame(from.normal).to_world(sample_cosine(sampler.next_2d()))};
            const auto hit = level.geometry.intersect(ray, Surfaces::all_but_glass);
            if (!hit || level.blocking(hit->id) == Blocking::never) return true;
            from = read_surface(level.geometry, ray, *hit);
        }
    }
    return false;
}

/// A lightmap of the sky would take most of the atlas, and so make the level's own texels far wider.
void leave_to_probes(Instance& instance) {
    if (instance.lightmap == LightmapUse::automatic) instance.lightmap = LightmapUse::never;
}

/// It floats above the `rest` of the level, or is a larger layer that may come down to the horizon.
bool is_overhead(const Bounds& cloud, const Bounds& rest) {
    const bool is_layer = cloud.diagonal().norm() > rest.diagonal().norm();
    return (is_layer ? cloud.center().y() : cloud.min().y()) > rest.max().y();
}

/// Those under the level's `domes`. Their tops would count as floors.
void clear_clouds(DraftLevel& level, std::span<const std::uint32_t> domes) {
    const auto is_dome = [&](std::uint32_t i) { return std::ranges::count(domes, i) > 0; };
    Bounds rest;
    for (std::uint32_t i = 0; i < level.bounds.size(); ++i) {
        if (!is_dome(i) && !level.hints[i].is_named_clouds) rest.extend(level.bounds[i]);
    }
    for (std::uint32_t i = 0; i < level.bounds.size() && !rest.isEmpty(); ++i) {
        const bool is_cloud = level.hints[i].is_named_clouds && is_overhead(level.bounds[i], rest);
        if (!is_cloud || is_dome(i) || !level.is_open_to_rules(i)) continue;
        Instance& instance = level.scene.instances[i];
        for (std::uint32_t k = 0; k < level.scene.meshes[instance.mesh].triangles.size(); ++k)
            level.set_blocking({i, k}, Blocking::never);
        leave_to_probes(instance);
        level.note("sky-dome", i, "is a part of the sky, and casts no shadow.");
    }
}

}  // namespace

void clear_sky_domes(DraftLevel& level) {
    const std::vector<std::uint32_t> shell = find_backdrop(level.geometry, level.bounds, [&](std::uint32_t instance) {
        // Its shape alone does not tell a dome from a cave.
        if (level.hints[instance].is_named_sky)
            return std::min(least_glowing_gap, level.bounds[instance].sizes().maxCoeff() / 8);
        return glows_all_over(level, instance) ? least_glowing_gap : infinity;
    });
    if (shell.empty()) return;
    Bounds rest;
    for (std::uint32_t i = 0; i < level.bounds.size(); ++i) {
        if (std::ranges::count(shell, i) == 0) rest.extend(level.bounds[i]);
    }
    const bool has_floor = stands_on(level, shell, rest);
    std::vector<std::uint32_t> domes;
    for (const std::uint32_t instance : shell) {
        const bool is_sky = level.hints[instance].is_named_sky || (!has_floor && glows_all_over(level, instance));
        if (!is_sky || !level.is_open_to_rules(instance)) continue;
        for (std::uint32_t i = 0; i < level.scene.meshes[level.scene.instances[instance].mesh].triangles.size(); ++i) {
            const auto [a, b, c] = level.geometry.corners({instance, i});
            if (!has_floor || std::max({a.y(), b.y(), c.y()}) > rest.max().y())
                level.set_blocking({instance, i}, Blocking::never);
        }
        if (!has_floor) leave_to_probes(level.scene.instances[instance]);
        level.note("sky-dome", instance, "is a sky dome, and casts no shadow.");
        domes.push_back(instance);
    }
    if (!domes.empty()) clear_clouds(level, domes);
}

bool has_faint_emitters(const DraftLevel& level) {
    // A thousandth of the default daylight, over the level or over a yard in it, since a vast ground is dark anyway.
    constexpr double faint_lux = 0.013, yard_area = 100;
    const Vector3 size = level.geometry.bounds().sizes();
    const double flux = emitted_flux(level.geometry);
    if (flux >= faint_lux * std::min(yard_area, double{size.x()} * size.z())) return false;

    constexpr std::size_t most_tried = 64;
    std::vector<std::uint32_t> emitters;
    for (std::uint32_t i = 0; i < level.scene.instances.size(); ++i) {
        if (level.geometry.emissive_parts(i).parts.empty()) continue;
        if (level.hints[i].is_kept) return false;
        if (emitters.size() < most_tried) emitters.push_back(i);
    }
    return emitters.empty() ? has_emitters(level.scene)
                            : std::ranges::any_of(emitters, [&](std::uint32_t i) { return sees_open_sky(level, i); });
}

}  // namespace libprobe::bake
