#include "scene/texture.hpp"

#include "core/inlining.hpp"

namespace libprobe::bake {

std::uint32_t wrap_texel(float x, std::uint32_t size, Wrap wrap) {
    // The limit keeps the conversion defined, for NaN too; floats that large no longer tell texels apart.
    const float bounded = x > -1e9f ? std::min(x, 1e9f) : -1e9f;
    auto i = static_cast<std::int32_t>(bounded);
    i -= static_cast<float>(i) > bounded ? 1 : 0;
    const auto n = static_cast<std::int32_t>(size);
    if (wrap == Wrap::clamp) return std::clamp(i, 0, n - 1);
    const std::int32_t period = wrap == Wrap::mirror ? 2 * n : n;
    i = (period & (period - 1)) == 0 ? i & (period - 1) : i % period;  // Most sizes need no division.
    i += i < 0 ? period : 0;
    return i < n ? i : period - 1 - i;
}

namespace {

const Texel& texel_at(const Image& image, const Texture& texture, float x, float y) {
    return image.texels[std::size_t{wrap_texel(y, image.height, texture.wrap_v)} * image.width +
                        wrap_texel(x, image.width, texture.wrap_u)];
}

float dielectric_share(const Scene& scene, const MeshPoint& point) {
    const Material& material = scene.materials[point.mesh.material];
    float metallic = material.metallic;
    if (const auto& texture = material.metallic_roughness_texture)
        metallic *= filter_texture(scene, *texture, point.uv(*texture), false)[2];
    // The filter's weights may sum to just under 1.
    return metallic < 1 - 1e-6f ? 1 - metallic : 0;
}

}  // namespace

Eigen::Array4f MeshPoint::interpolate(const std::vector<std::array<float, 4>>& attribute) const {
    const auto at = [&](int corner) { return Eigen::Array4f(attribute[mesh.triangles[triangle][corner]].data()); };
    return (1 - u - v) * at(0) + u * at(1) + v * at(2);
}

Vector3 MeshPoint::interpolate(const std::vector<Vec3>& attribute) const {
    const auto& [a, b, c] = mesh.triangles[triangle];
    return to_eigen(attribute[a] * (1 - u - v) + attribute[b] * u + attribute[c] * v);
}

Vector2 MeshPoint::uv(const Texture& texture) const {
    const auto& [a, b, c] = mesh.triangles[triangle];
    return (1 - u - v) * vertex_uv(mesh, texture, a) + u * vertex_uv(mesh, texture, b) +
           v * vertex_uv(mesh, texture, c);
}

Vector2 vertex_uv(const Mesh& mesh, const Texture& texture, std::uint32_t vertex) {
    const auto& uvs = mesh.uvs[texture.uv_set];
    const auto [u, v] = uvs.empty() ? std::array<float, 2>{} : uvs[vertex];
    const auto& t = texture.transform;
    return {t[0] * u + t[1] * v + t[2], t[3] * u + t[4] * v + t[5]};
}

const Texel& pick_texel(const Scene& scene, const Texture& texture, const Vector2& uv, const Vector2& choice) {
    const Image& image = scene.images[texture.image];
    const float spread = texture.nearest ? 0 : 1;
    return texel_at(image, texture, uv.x() * image.width + spread * (choice.x() - 0.5f),
                    uv.y() * image.height + spread * (choice.y() - 0.5f));
}

namespace {

/// The bilinear filter of `read(texel)`.
template <class Read>
auto filtered(const Image& image, const Texture& texture, const Vector2& uv, const Read& read)
    -> decltype(read(Texel{})) {
    const float x = uv.x() * image.width, y = uv.y() * image.height;
    if (texture.nearest || !std::isfinite(x + y)) return read(texel_at(image, texture, x, y));

    const float left = std::floor(x - 0.5f), top = std::floor(y - 0.5f), s = x - 0.5f - left, t = y - 0.5f - top;
    const std::uint32_t first = wrap_texel(left, image.width, texture.wrap_u),
                        second = wrap_texel(left + 1, image.width, texture.wrap_u);
    const auto row = [&](float at) -> decltype(read(Texel{})) {
        const Texel* texels = &image.texels[std::size_t{wrap_texel(at, image.height, texture.wrap_v)} * image.width];
        return (1 - s) * read(texels[first]) + s * read(texels[second]);
    };
    return (1 - t) * row(top) + t * row(top + 1);
}

}  // namespace

Eigen::Array4f filter_texture(const Scene& scene, const Texture& texture, const Vector2& uv, bool srgb) {
    return filtered(scene.images[texture.image], texture, uv, [srgb](const Texel& t) -> Eigen::Array4f {
        if (srgb) return {srgb_to_linear[t[0]], srgb_to_linear[t[1]], srgb_to_linear[t[2]], t[3] / 255.0f};
        return Eigen::Array4f(t[0], t[1], t[2], t[3]) / 255;
    });
}

float coverage(const Scene& scene, const MeshPoint& point) {
    const Material& material = scene.materials[point.mesh.material];
    if (material.alpha_mode == AlphaMode::opaque) return 1;
    return coverage(scene, point,
                    material.base_color_texture ? point.uv(*material.base_color_texture) : Vector2::Zero());
}

LIBPROBE_FLATTEN float coverage(const Scene& scene, const MeshPoint& point, const Vector2& base_color_uv) {
    const Material& material = scene.materials[point.mesh.material];
    if (material.alpha_mode == AlphaMode::opaque) return 1;
    float alpha = material.alpha;
    if (const auto& texture = material.base_color_texture)
        alpha *= filtered(scene.images[texture->image], *texture, base_color_uv,
                          [](const Texel& t) -> float { return t[3]; }) /
                 255;
    if (!point.mesh.colors.empty()) alpha *= point.interpolate(point.mesh.colors)[3];
    if (material.alpha_mode == AlphaMode::blend) return std::clamp(alpha, 0.0f, 1.0f);
    // The margin keeps a cutoff of 1 from rejecting opaque texels whose filter weights sum to just under 1.
    return alpha >= material.alpha_cutoff - 1e-6f ? 1 : 0;
}

float transmission(const Scene& scene, const MeshPoint& point) {
    const Material& material = scene.materials[point.mesh.material];
    float share = material.transmission;
    if (const auto& texture = material.transmission_texture)
        share *= filter_texture(scene, *texture, point.uv(*texture), false)[0];
    return share * dielectric_share(scene, point);
}

float diffuse_transmission(const Scene& scene, const MeshPoint& point) {
    const Material& material = scene.materials[point.mesh.material];
    float share = material.diffuse_transmission;
    if (const auto& texture = material.diffuse_transmission_texture)
        share *= filter_texture(scene, *texture, point.uv(*texture), false)[3];
    return share * (dielectric_share(scene, point) - transmission(scene, point));
}

Color emission(const Scene& scene, const MeshPoint& point) {
    const Material& material = scene.materials[point.mesh.material];
    Color radiance = to_eigen(material.emission);
    if (const auto& texture = material.emission_texture)
        radiance *= filter_texture(scene, *texture, point.uv(*texture), true).head<3>();
    return radiance;
}

}  // namespace libprobe::bake
