#include "material/surface.hpp"

#include <bit>

#include "brdf/measured.hpp"
#include "core/inlining.hpp"
#include "core/prefetch.hpp"
#include "math/sampler.hpp"
#include "scene/texture.hpp"

namespace libprobe::bake {
namespace {

MeshPoint mesh_point(const Scene& scene, const Hit& hit) {
    return {scene.meshes[scene.instances[hit.id.instance].mesh], hit.id.triangle, hit.u, hit.v};
}

Vector2 base_color_uv(const Triangle& triangle, const Hit& hit) {
    return (1 - hit.u - hit.v) * triangle.uvs[0] + hit.u * triangle.uvs[1] + hit.v * triangle.uvs[2];
}

std::uint64_t seed_of(const Hit& hit) {
    return mix_seed(std::bit_cast<std::uint32_t>(hit.u), std::bit_cast<std::uint32_t>(hit.distance));
}

Vector2 texel_choice(const Hit& hit) {
    const std::uint64_t hash = seed_of(hit);
    return Vector2(static_cast<float>(hash & 0xffff) + 0.5f, static_cast<float>(hash >> 16 & 0xffff) + 0.5f) * 0x1p-16f;
}

/// KHR_materials_diffuse_transmission mixes a Lambertian lobe on each side. Taking one by its share makes the sheet a
/// plain surface to all that follows.
[[gnu::noinline]] void choose_side(const Scene& scene, const MeshPoint& point, const Hit& hit, Surface& surface) {
    const float share = diffuse_transmission(scene, point);
    if (unit_float(seed_of(hit)) >= share) {
        surface.transmission = std::min(1.0f, surface.transmission / (1 - share));
        return;
    }
    const Material& material = scene.materials[point.mesh.material];
    surface.base_color = to_eigen(material.diffuse_transmission_color);
    if (const auto& texture = material.diffuse_transmission_color_texture)
        surface.base_color *= filter_texture(scene, *texture, point.uv(*texture), true).head<3>();
    surface.normal = -surface.normal;
    surface.transmission = 0;
    surface.is_far_side = true;
}

/// The directions in which a normal map's red and green lean the normal, in the mesh's space.
std::pair<Vector3, Vector3> tangent_axes(const MeshPoint& point, const Texture& texture, const Vector3& normal) {
    const Mesh& mesh = point.mesh;
    if (!mesh.tangents.empty()) {
        const Eigen::Array4f tangent = point.interpolate(mesh.tangents);
        const Vector3 red = tangent.head<3>();
        return {red, normal.cross(red) * std::copysign(1.0f, tangent[3])};
    }
    // Red follows u, and green runs against v, because glTF's v points down the image.
    const auto& [a, b, c] = mesh.triangles[point.triangle];
    const Vector3 e1 = to_eigen(mesh.positions[b] - mesh.positions[a]),
                  e2 = to_eigen(mesh.positions[c] - mesh.positions[a]);
    const Vector2 d1 = vertex_uv(mesh, texture, b) - vertex_uv(mesh, texture, a);
    const Vector2 d2 = vertex_uv(mesh, texture, c) - vertex_uv(mesh, texture, a);
    const float orientation = std::copysign(1.0f, d1.x() * d2.y() - d1.y() * d2.x());
    return {orientation * (e1 * d2.y() - e2 * d1.y()), orientation * (e1 * d2.x() - e2 * d1.x())};
}

/// On the front side, in world space.
Vector3 shading_normal(const Scene& scene, const Hit& hit, const MeshPoint& point) {
    const Material& material = scene.materials[point.mesh.material];
    const Eigen::Matrix3f linear = to_eigen(scene.instances[hit.id.instance].transform).linear();
    const Vector3 local =
        point.mesh.normals.empty() ? Vector3(linear.transpose() * hit.normal) : point.interpolate(point.mesh.normals);
    Vector3 normal = point.mesh.normals.empty() ? hit.normal : (linear.inverse().transpose() * local).normalized();
    if (const auto& texture = material.normal_texture) {
        const Eigen::Array4f lean = 2 * filter_texture(scene, *texture, point.uv(*texture), false) - 1;
        const auto [red, green] = tangent_axes(point, *texture, local);
        const auto in_tangent_plane = [&](const Vector3& axis) -> Vector3 {
            const Vector3 world = linear * axis;
            return (world - normal * normal.dot(world)).normalized();
        };
        const Vector3 sideways = lean[0] * in_tangent_plane(red) + lean[1] * in_tangent_plane(green);
        normal = (material.normal_scale * sideways + lean[2] * normal).normalized();
    }
    return normal;
}

/// Metres. From here on, the moves that keep a point out of corners would show in the light of a lamp nearby.
constexpr float coarse_tolerance = 1e-3f;

/// Takes a point back to where the ray truly met the surface, if no wall is on the way or just beyond.
[[gnu::noinline]] void move_back(const Geometry& geometry, const Vector3& met, Surface& surface) {
    const Vector3 way = met - surface.position;
    const float length = way.norm();
    if (length > 0 && !geometry.occluded({surface.above(), way / length, length + surface.tolerance}, Surfaces::all))
        surface.position = met;
}

}  // namespace

LIBPROBE_FLATTEN Surface read_surface(const Geometry& geometry, const Ray& ray, const Hit& hit) {
    const Scene& scene = geometry.scene();
    const MeshPoint point = mesh_point(scene, hit);
    const Material& material = scene.materials[point.mesh.material];
    const Triangle triangle = geometry.triangle(hit.id);
    const auto& [a, b, c] = triangle.corners;
    const bool front = hit.normal.dot(ray.direction) < 0;

    Surface surface{.normal = front ? hit.normal : Vector3(-hit.normal),
                    .tolerance = triangle.tolerance,
                    .base_color = material.measured ? material.measured->albedo() : to_eigen(material.base_color),
                    .emission = Color::Zero(),
                    .transmission = material.transmission > 0 ? transmission(scene, point) : 0};

    // In a corner, rounding could put the point behind the next wall. So it moves a little toward the middle of its
    // triangle, for walls that share an edge, and back along the ray, for walls that run through each other.
    const Vector3 e1 = b - a, e2 = c - a;
    const Vector3 inward = (1.0f / 3 - hit.u) * e1 + (1.0f / 3 - hit.v) * e2;
    const Vector3 backward = hit.normal * hit.normal.dot(ray.direction) - ray.direction;
    const float pull = std::min(1.0f, 2 * triangle.tolerance / inward.cwiseAbs().maxCoeff());
    surface.position =
        a + (hit.u * e1 + hit.v * e2 + pull * inward + std::min(4 * triangle.tolerance, hit.distance / 2) * backward);
    if (triangle.tolerance > coarse_tolerance) move_back(geometry, a + (hit.u * e1 + hit.v * e2), surface);

    if (const auto& texture = material.base_color_texture) {
        surface.base_color *= srgb_color(pick_texel(scene, *texture, base_color_uv(triangle, hit), texel_choice(hit)));
    }
    if (!point.mesh.colors.empty()) surface.base_color *= point.interpolate(point.mesh.colors).head<3>().max(0).min(1);
    if (material.emission != Rgb{} && (front || material.double_sided)) surface.emission = emission(scene, point);
    surface.tint = surface.base_color;
    if (material.diffuse_transmission > 0) choose_side(scene, point, hit, surface);
    surface.base_color = surface.base_color.min(geometry.max_albedo());
    return surface;
}

LIBPROBE_FLATTEN void prefetch_surface(const Geometry& geometry, const Hit& hit) {
    if (const auto& texture = geometry.material(hit.id.instance).base_color_texture)
        prefetch(
            &pick_texel(geometry.scene(), *texture, base_color_uv(geometry.triangle(hit.id), hit), texel_choice(hit)));
}

Finish read_finish(const Geometry& geometry, const Ray& ray, const Hit& hit) {
    const Scene& scene = geometry.scene();
    const MeshPoint point = mesh_point(scene, hit);
    const Material& material = scene.materials[point.mesh.material];
    Finish finish{shading_normal(scene, hit, point), material.metallic, material.roughness, material.measured.get()};
    if (const auto& texture = material.metallic_roughness_texture) {
        const Eigen::Array4f texel = filter_texture(scene, *texture, point.uv(*texture), false);
        finish.roughness *= texel[1];
        finish.metallic *= texel[2];
    }
    // What passes through is no part of what is left to reflect, and none of it was metal.
    if (material.transmission > 0 && finish.metallic > 0)
        finish.metallic /= std::max(finish.metallic, 1 - transmission(scene, point));

    const Vector3 facing = hit.normal.dot(ray.direction) < 0 ? hit.normal : Vector3(-hit.normal);
    if (finish.normal.dot(facing) < 0) finish.normal = -finish.normal;
    // A normal that leans away from the viewer would shade black, so it is bent until it faces the viewer.
    constexpr float least_cosine = 0.02f;
    const float cosine = -finish.normal.dot(ray.direction);
    if (cosine < least_cosine) finish.normal = (finish.normal - (least_cosine - cosine) * ray.direction).normalized();
    if (!(std::abs(finish.normal.squaredNorm() - 1) < 0.01f))
        finish.normal = facing;  // The mesh's was 0 or not finite.
    return finish;
}

Color transmittance(const Geometry& geometry, Ray ray) {
    // Few rays meet glass, and a search for it alone would cross the whole level.
    if (!geometry.occluded(ray, Surfaces::all)) return Color::Ones();
    if (!geometry.has_glass() || geometry.occluded(ray, Surfaces::all_but_glass)) return Color::Zero();
    Color tint = Color::Ones();
    while (ray.length > 0 && tint.maxCoeff() > 0) {
        const auto hit = geometry.intersect(ray, Surfaces::glass);
        if (!hit) break;
        const Surface pane = read_surface(geometry, ray, *hit);
        tint *= pane.transmission * pane.tint;
        ray = {pane.below(), ray.direction, ray.length - hit->distance - pane.tolerance};
    }
    return tint;
}

}  // namespace libprobe::bake
