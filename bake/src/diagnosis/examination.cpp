#include "diagnosis/examination.hpp"

#include "gltf/names.hpp"
#include "math/sampling.hpp"
#include "space/facets.hpp"

namespace libprobe::bake {
namespace {

Culprit named_culprit(std::string_view kind, const std::string& name, const std::string& place) {
    return name.empty() ? Culprit{place, place} : Culprit{name, fmt::format("{} \"{}\"", kind, name)};
}

}  // namespace

Examination::Examination(const Space& of_level, const Settings& given, const Plan& planned)
    : space(of_level),
      geometry(space.geometry),
      scene(geometry.scene()),
      settings(given),
      plan(planned),
      labels_(scene),
      bounds_(instance_bounds(scene)) {}

const std::vector<Light>& Examination::lights() const {
    return plan.lighting.is_default_daylight ? plan.lighting.lights : plan.grouped.lights;
}

Culprit Examination::light(std::size_t index) const {
    if (plan.lighting.is_default_daylight) return {"", "the default daylight"};
    if (index < scene.lights.size()) {
        return named_culprit("the light", index < scene.lamp_options.size() ? scene.lamp_options[index].name : "",
                             fmt::format("scene.lights[{}]", index));
    }
    const auto& sources = plan.grouped.light_sources;
    const std::uint32_t group = sources[index];
    const auto among_its_own = std::count(&sources[scene.lights.size()], &sources[index], group);
    const std::string owner = group < plan.grouped.always_on() ? plan.grouped.groups[group].name + '.' : "";
    return named_culprit("", "", fmt::format("{}lights[{}]", owner, among_its_own));
}

Culprit Examination::node(std::uint32_t instance) const {
    return {labels_.subject(instance), labels_.label(instance)};
}

bool Examination::emits(std::uint32_t instance) const {
    return !geometry.emissive_parts(instance).parts.empty();
}

bool Examination::is_backdrop(std::uint32_t instance) const {
    return gltf::names_sky(scene.instances[instance].name) || (emits(instance) && spans_level(bounds_of(instance)));
}

bool Examination::spans_level(const Bounds& box) const {
    const Vector3 own = box.sizes(), all = geometry.bounds().sizes();
    return own.x() > all.x() / 2 && own.z() > all.z() / 2;
}

std::optional<Hit> Examination::blocker(const Ray& ray) const {
    return geometry.intersect(ray, Surfaces::all_but_glass);
}

std::vector<SurfacePoint> Examination::scatter(std::uint32_t instance, std::uint32_t count,
                                               bool (*wanted)(const Vector3& normal)) const {
    constexpr std::size_t most_triangles = 1024;
    const std::size_t all = scene.meshes[scene.instances[instance].mesh].triangles.size();
    const std::vector<std::uint32_t> triangles = spread_over(all, most_triangles);
    std::vector<Vector3> normals;
    std::vector<double> area_below{0};
    for (const std::uint32_t triangle : triangles) {
        const Vector3 area = area_vector(geometry, instance, geometry.corners({instance, triangle}));
        normals.push_back(area.stableNormalized());
        if (geometry.material(instance).double_sided && !wanted(normals.back())) normals.back() *= -1;
        area_below.push_back(area_below.back() + (wanted(normals.back()) ? area.cast<double>().norm() : 0));
    }
    std::vector<SurfacePoint> points;
    const double area = area_below.back();
    for (std::uint32_t i = 0; i < count && std::isnormal(area); ++i) {
        Sampler sampler(instance, i);
        const std::size_t chosen =
            std::ranges::upper_bound(area_below, sampler.next_1d() * area) - area_below.begin() - 1;
        const Triangle triangle = geometry.triangle({instance, triangles[chosen]});
        const auto& [a, b, c] = triangle.corners;
        const Vector2 place = sample_triangle(sampler.next_2d());
        points.push_back({a + place.x() * (b - a) + place.y() * (c - a) + 4 * triangle.tolerance * normals[chosen],
                          normals[chosen], instance, static_cast<float>(area * all / triangles.size() / count)});
    }
    return points;
}

std::vector<std::uint32_t> spread_over(std::size_t size, std::size_t most) {
    std::vector<std::uint32_t> chosen(std::min(size, most));
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        const std::size_t first = i * size / chosen.size(), end = (i + 1) * size / chosen.size();
        chosen[i] = static_cast<std::uint32_t>(first + mix_seed(size, i) % (end - first));
    }
    return chosen;
}

Ray bounce_off(const Surface& surface, Sampler& sampler) {
    return {surface.above(), Frame(surface.normal).to_world(sample_cosine(sampler.next_2d()))};
}

Vector3 point_within(const Bounds& box, std::uint32_t index) {
    Sampler sampler(0, index);
    const Vector2 plan = sampler.next_2d();
    return box.min() + box.sizes().cwiseProduct(Vector3(plan.x(), sampler.next_1d(), plan.y()));
}

Culprit volume_culprit(const Plan& plan, std::size_t volume) {
    return named_culprit("the volume", plan.volumes[volume].name, fmt::format("volumes[{}]", volume));
}

}  // namespace libprobe::bake
