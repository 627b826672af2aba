#include "export/page_texels.hpp"

#include "atlas/vertex_data.hpp"
#include "io/fail.hpp"
#include "libprobe/vector_math.hpp"
#include "lightmaps/page_encoding.hpp"

namespace libprobe::bake {
namespace {

struct PageCorner {
    Vector2 texel;
    Vector3 position, normal;  ///< In the world. The normal is 0 if the mesh has none.
};

std::vector<PageCorner> corners_of(const BakedScene& baked, const LightmapInstance& draw) {
    if (draw.instance >= baked.scene.instances.size()) fail("the lightmaps name a mesh that the scene lacks.");
    const Instance& instance = baked.scene.instances[draw.instance];
    const Mesh& mesh = baked.scene.meshes[instance.mesh];
    const LightmapPage& page = baked.lightmaps.pages[draw.page];
    const Affine to_world = to_eigen(instance.transform);
    const Eigen::Matrix3f normal_to_world = to_world.linear().inverse().transpose();
    const LightmapMesh& lit = baked.lightmaps.meshes[draw.mesh];
    const std::vector<Vec3> positions = blend_attribute(mesh, lit, mesh.positions),
                            normals = blend_attribute(mesh, lit, mesh.normals);

    std::vector<PageCorner> corners;
    for (const LightmapVertex& vertex : lit.vertices) {
        const Vec3 position = positions[corners.size()], normal = normals.empty() ? Vec3{} : normals[corners.size()];
        corners.push_back({{(vertex.uv[0] * draw.scale[0] + draw.offset[0]) * page.width,
                            (vertex.uv[1] * draw.scale[1] + draw.offset[1]) * page.height},
                           to_world * to_eigen(position),
                           normal_to_world * to_eigen(normal)});
    }
    return corners;
}

/// The vertex normal, up to its sign, at the point of the surface that is nearest to each texel.
class NormalCanvas {
public:
    explicit NormalCanvas(const LightmapPage& page)
        : size_(page.width, page.height), normals_(size_.prod()), distances_(size_.prod(), infinity) {}

    void draw(const PageCorner& a, const PageCorner& b, const PageCorner& c) {
        constexpr float gutter = 3;  // Texels. A bicubic read takes two.
        const Vector2 u = b.texel - a.texel, v = c.texel - a.texel;
        const float area = u.x() * v.y() - u.y() * v.x();
        if (!std::isnormal(area)) return;
        const Vector3 flat = (b.position - a.position).cross(c.position - a.position);
        const auto on_page = [&](const Vector2& texel, float shift) -> Eigen::Array2i {
            return (texel.array() + shift).max(0).min(size_.cast<float>()).cast<int>();
        };
        const Eigen::Array2i low = on_page(a.texel.cwiseMin(b.texel).cwiseMin(c.texel), -gutter);
        const Eigen::Array2i high = on_page(a.texel.cwiseMax(b.texel).cwiseMax(c.texel), gutter + 1);
        for (int y = low.y(); y < high.y(); ++y) {
            for (int x = low.x(); x < high.x(); ++x) {
                const Vector2 p = Vector2(x + 0.5f, y + 0.5f) - a.texel;
                const float s = (p.x() * v.y() - p.y() * v.x()) / area, t = (u.x() * p.y() - u.y() * p.x()) / area;
                const bool is_inside = s >= 0 && t >= 0 && s + t <= 1;
                const float distance =
                    is_inside ? 0 : std::min({from_edge(p, u), from_edge(p, v), from_edge(p - u, v - u)});
                const int i = y * size_.x() + x;
                if (distance >= distances_[i]) continue;
                const Vector3 smooth =
                    a.normal * std::max(1 - s - t, 0.0f) + b.normal * std::max(s, 0.0f) + c.normal * std::max(t, 0.0f);
                distances_[i] = distance;
                normals_[i] = to_vec3(Vector3(smooth.squaredNorm() > 0 ? smooth : flat).normalized());
            }
        }
    }

    [[nodiscard]] const std::vector<Vec3>& normals() const { return normals_; }

private:
    /// Squared, to the line from 0 to `edge`.
    static float from_edge(const Vector2& point, const Vector2& edge) {
        return (point - edge * std::clamp(point.dot(edge) / edge.squaredNorm(), 0.0f, 1.0f)).squaredNorm();
    }

    Eigen::Array2i size_;
    std::vector<Vec3> normals_;
    std::vector<float> distances_;
};

}  // namespace

std::vector<Rgb> page_radiance(const LightmapPage& page) {
    std::vector<Rgb> texels = decode_page(page);
    for (Rgb& texel : texels) texel = texel * (1 / pi);
    return texels;
}

std::vector<std::array<Rgb, 3>> tangent_slopes(const BakedScene& baked, std::uint32_t page) {
    NormalCanvas canvas(baked.lightmaps.pages[page]);
    for (const LightmapInstance& draw : baked.lightmaps.instances) {
        if (draw.page != page) continue;
        const std::vector<PageCorner> corners = corners_of(baked, draw);
        for (const auto& [a, b, c] : baked.lightmaps.meshes[draw.mesh].triangles)
            canvas.draw(corners[a], corners[b], corners[c]);
    }
    std::vector<std::array<Rgb, 3>> slopes(canvas.normals().size());
    for (std::size_t i = 0; i < slopes.size(); ++i) {
        const Vec3& normal = canvas.normals()[i];
        Rgb along_normal;
        for (int axis = 0; axis < 3; ++axis) {
            const std::uint32_t word = baked.lightmaps.pages[page].slopes[0][axis * slopes.size() + i];
            const auto channel = [&](int shift) { return static_cast<std::int8_t>(word >> shift) / 127.0f; };
            slopes[i][axis] = Rgb{channel(0), channel(8), channel(16)} * lightmap_slope_range;
            along_normal = along_normal + slopes[i][axis] * normal[axis];
        }
        for (int axis = 0; axis < 3; ++axis) slopes[i][axis] = slopes[i][axis] - along_normal * normal[axis];
    }
    return slopes;
}

}  // namespace libprobe::bake
