#include "bake/lightmaps/lit_scene.hpp"

#include "core/rgb9e5.hpp"
#include "libprobe/runtime/lightmaps.hpp"
#include "math/sampler.hpp"

namespace libprobe::test {

using bake::to_eigen;

bake::Settings lightmap_settings(float texel_size) {
    return {.volumes{{"", {{0, 1, 0}, {0, 1, 0}}}},
            .reflection_probes = bake::no_reflection_probes,
            .transport = bake::Transport::paths,
            .lightmaps = bake::LightmapSettings{texel_size}};
}

bake::Transform yawed(float angle) {
    return {{std::cos(angle), 0, -std::sin(angle)}, {0, 1, 0}, {std::sin(angle), 0, std::cos(angle)}};
}

Quad floor_quad(float half) {
    return face({{-half, -1, -half}, {half, 0, half}}, 1, 1);
}

bake::Material double_sided(bake::Material material) {
    material.double_sided = true;
    return material;
}

LitScene::LitScene(const bake::Scene& scene, const bake::Settings& settings)
    : LitScene(scene, bake::bake(scene, settings)) {}

LitScene::LitScene(const bake::Scene& scene, bake::Baked done)
    : baked(std::move(done)), report(baked.report.lightmaps.value()), lightmaps(*runtime::load_lightmaps(baked.file)) {
    for (const LightmapInstance& draw : lightmaps.instances) {
        const bake::Instance& instance = scene.instances[draw.instance];
        const bake::Affine to_world = to_eigen(instance.transform);
        const LightmapPage& page = lightmaps.pages[draw.page];
        for (auto corners : lightmaps.meshes[draw.mesh].triangles) {
            if (to_world.linear().determinant() < 0) std::swap(corners[1], corners[2]);
            Triangle& triangle = triangles.emplace_back();
            triangle.page = draw.page, triangle.instance = draw.instance;
            for (int k = 0; k < 3; ++k) {
                const auto& [sources, weights, uv] = lightmaps.meshes[draw.mesh].vertices[corners[k]];
                Vec3 position;
                for (int i = 0; i < 3; ++i)
                    position = position + scene.meshes[instance.mesh].positions[sources[i]] * weights[i];
                triangle.corners[k] = to_world * to_eigen(position);
                triangle.texels[k] = {(uv[0] * draw.scale[0] + draw.offset[0]) * page.width,
                                      (uv[1] * draw.scale[1] + draw.offset[1]) * page.height};
            }
        }
    }
}

std::pair<const LitScene::Triangle&, Vector2> LitScene::locate(const Vector3& point, const Vector3& normal) const {
    for (const Triangle& triangle : triangles) {
        const auto& [a, b, c] = triangle.corners;
        const Vector3 across = 2 * triangle.area_normal();
        if (across.normalized().dot(normal) < 0.9f || std::abs(across.normalized().dot(point - a)) > 1e-3f) continue;
        const float u = (point - a).cross(c - a).dot(across) / across.squaredNorm();
        const float v = (b - a).cross(point - a).dot(across) / across.squaredNorm();
        if (std::min({u, v, 1 - u - v}) > -1e-5f)
            return {triangle, (1 - u - v) * triangle.texels[0] + u * triangle.texels[1] + v * triangle.texels[2]};
    }
    throw std::runtime_error("no lightmapped triangle is there");
}

Color LitScene::lux(const Vector3& point, const Vector3& normal, int level) const {
    const auto [triangle, texel] = locate(point, normal);
    const LightmapPage& page = lightmaps.pages[triangle.page];
    const Eigen::Array2f at = texel.array() / static_cast<float>(1 << level) - 0.5f;
    Color sum = Color::Zero();
    for (int k = 0; k < 4; ++k) {
        const Eigen::Array2f tap = at.floor() + Eigen::Array2f(k & 1, k >> 1);
        if (const float weight = (1 - (at - tap).abs()).prod(); weight > 1e-4f)
            sum += weight * to_eigen(decode_rgb9e5(page.levels[level].at(
                                static_cast<std::size_t>(tap.y() * (page.width >> level) + tap.x()))));
    }
    return sum * page.scale;
}

float LitScene::texel_size(const Vector3& point, const Vector3& normal) const {
    const Triangle& triangle = locate(point, normal).first;
    const Vector2 a = triangle.texels[1] - triangle.texels[0], b = triangle.texels[2] - triangle.texels[0];
    return std::sqrt(2 * triangle.area_normal().norm() / std::abs(a.x() * b.y() - a.y() * b.x()));
}

Color LitScene::mapped_lux(const Vector3& point, const Vector3& normal, const Vector3& mapped) const {
    const auto [triangle, texel] = locate(point, normal);
    const LightmapPage& page = lightmaps.pages[triangle.page];
    Color factor = Color::Ones();
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto slopes = std::bit_cast<std::array<std::int8_t, 4>>(
            page.slopes.at(0).at((axis * page.height + static_cast<std::size_t>(texel.y())) * page.width +
                                 static_cast<std::size_t>(texel.x())));
        factor += Color(slopes[0], slopes[1], slopes[2]) *
                  (lightmap_slope_range / 127 * (mapped - normal)[static_cast<int>(axis)]);
    }
    return lux(point, normal) * factor;
}

float worst_of(const std::function<float(float u, float v)>& measure) {
    float worst = -bake::infinity;
    for (std::uint32_t i = 0; i < 256; ++i) {
        const Vector2 u = bake::Sampler(1, i).next_2d();
        const float value = measure(u.x(), u.y());
        worst = std::max(worst, std::isnan(value) ? bake::infinity : value);
    }
    return worst;
}

}  // namespace libprobe::test
