// Two kinds of see-through sheet stop light from one side only.
//
// A decal is paint on the surface under it. Light that comes from the open meets the one or the other, as its alpha
// says, and both are lit from the open, so what leaves the surface passes the decal.
//
// A blended sheet may have triangles of its own for each side, as an exported one does. Each stops the light that meets
// its front, or the sheet would shade twice.

#include <map>

#include "defaults/draft_level.hpp"
#include "diagnosis/examination.hpp"
#include "space/facets.hpp"

namespace libprobe::bake {
namespace {

/// Metres. Artists lift a decal by up to a centimetre or two, so that it does not flicker.
constexpr float highest_decal = 0.025f;
constexpr float least_parallel_cosine = 0.9f;

class SheetTriangle {
public:
    SheetTriangle(const Geometry& geometry, TriangleId id)
        : geometry_(geometry),
          id_(id),
          triangle_(geometry.triangle(id)),
          area_(area_vector(geometry, id.instance, triangle_.corners)) {}

    [[nodiscard]] float area() const { return area_.norm(); }

    /// Which way it blocks, if it is a decal.
    [[nodiscard]] std::optional<Blocking> as_decal() const {
        if (lies_on_surface(normal_)) return Blocking::from_front;
        // A wall with a cut-out window is no decal on the poster that hangs on it.
        const bool may_face_away = geometry_.material(id_.instance).double_sided && !geometry_.is_solid(id_);
        return may_face_away && lies_on_surface(-normal_) ? std::optional(Blocking::from_behind) : std::nullopt;
    }

    /// Whether another triangle of its instance shows the other side of its middle.
    [[nodiscard]] bool has_twin() const {
        const Vector3 middle = point(-1);
        const float slack = 4 * triangle_.tolerance;
        return geometry_.any_triangle(middle, slack, [&](TriangleId other) {
            if (other.instance != id_.instance) return false;
            const auto corners = geometry_.corners(other);
            const Vector3 area = area_vector(geometry_, other.instance, corners);
            if (!(area.dot(normal_) < -0.999f * area.norm()) || std::abs(normal_.dot(corners[0] - middle)) > slack)
                return false;
            const Vector3 winding = (corners[1] - corners[0]).cross(corners[2] - corners[0]).stableNormalized();
            for (int k = 0; k < 3; ++k) {
                const Vector3 edge = (corners[(k + 1) % 3] - corners[k]).stableNormalized();
                if (edge.cross(middle - corners[k]).dot(winding) < -slack) return false;
            }
            return true;
        });
    }

private:
    /// Toward a corner, or the middle for -1.
    [[nodiscard]] Vector3 point(int corner) const {
        const Vector3 middle = (triangle_.corners[0] + triangle_.corners[1] + triangle_.corners[2]) / 3;
        return corner < 0 ? middle : Vector3(middle + 0.6f * (triangle_.corners[corner] - middle));
    }

    /// One corner may hang over an edge, unless the triangle is a wall to the leak guard.
    [[nodiscard]] bool lies_on_surface(const Vector3& up) const {
        if (!is_supported(point(-1), up)) return false;
        int misses = 0;
        for (int corner = 0; corner < 3; ++corner) misses += is_supported(point(corner), up) ? 0 : 1;
        return misses <= (geometry_.is_solid(id_) ? 0 : 1);
    }

    [[nodiscard]] bool is_supported(const Vector3& at, const Vector3& up) const {
        // From a hair above, for a decal in the very plane of its surface. A solid one would then meet itself.
        const float hair = (geometry_.is_solid(id_) ? -4 : 4) * triangle_.tolerance;
        const auto hit = geometry_.intersect({at + hair * up, -up, highest_decal}, Surfaces::solid);
        if (!hit) return false;
        const Material& under = geometry_.material(hit->id.instance);
        const float cosine = hit->normal.dot(up);
        return (under.double_sided && under.alpha_mode == AlphaMode::opaque ? std::abs(cosine) : cosine) >
               least_parallel_cosine;
    }

    const Geometry& geometry_;
    TriangleId id_;
    Triangle triangle_;
    Vector3 area_, normal_ = area_.stableNormalized();
};

/// `tried` are some of its triangles, of which one must be a decal for the others to be looked at.
void find_decals(DraftLevel& level, std::uint32_t instance, std::span<const std::uint32_t> tried) {
    const auto is_decal = [&](std::uint32_t i) {
        return SheetTriangle(level.geometry, {instance, i}).as_decal().has_value();
    };
    if (std::ranges::none_of(tried, is_decal)) return;
    double all = 0, lying = 0;
    for (std::uint32_t i = 0; i < level.scene.meshes[level.scene.instances[instance].mesh].triangles.size(); ++i) {
        const SheetTriangle triangle(level.geometry, {instance, i});
        const std::optional<Blocking> blocking = triangle.as_decal();
        all += triangle.area();
        if (!blocking || level.blocking({instance, i}) == Blocking::never) continue;
        lying += triangle.area();
        level.set_blocking({instance, i}, *blocking);
    }
    if (lying <= all / 2) return;
    level.scene.instances[instance].is_decal = true;
    level.note("decal", instance, "is a decal, and does not shade what it lies on.");
}

}  // namespace

void find_one_way_sheets(DraftLevel& level) {
    // A forest has too many leaves to try them all.
    constexpr std::size_t most_tried = 1 << 20, fewest_tried_in_instance = 4;
    const Scene& scene = level.scene;
    std::vector<std::uint32_t> sheets;
    for (std::uint32_t i = 0; i < scene.instances.size(); ++i) {
        if (level.geometry.material(i).alpha_mode != AlphaMode::opaque && level.is_open_to_rules(i))
            sheets.push_back(i);
    }
    std::map<std::uint32_t, std::vector<std::uint32_t>> twins_by_mesh;
    for (const std::uint32_t instance : sheets) {
        const std::uint32_t mesh = scene.instances[instance].mesh;
        const std::size_t triangles = scene.meshes[mesh].triangles.size();
        const Material& material = level.geometry.material(instance);
        if (material.alpha_mode == AlphaMode::blend && !material.double_sided) {
            const auto [twins, is_new] = twins_by_mesh.try_emplace(mesh);
            for (std::uint32_t i = 0; is_new && i < triangles; ++i) {
                if (SheetTriangle(level.geometry, {instance, i}).has_twin()) twins->second.push_back(i);
            }
            for (const std::uint32_t i : twins->second) {
                if (level.blocking({instance, i}) != Blocking::never)
                    level.set_blocking({instance, i}, Blocking::from_front);
            }
        }
        find_decals(level, instance,
                    spread_over(triangles, std::max(fewest_tried_in_instance, most_tried / sheets.size())));
    }
}

}  // namespace libprobe::bake
