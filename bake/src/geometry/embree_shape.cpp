#include "geometry/embree_shape.hpp"

#include <bit>

#include "math/sampler.hpp"
#include "scene/texture.hpp"

namespace libprobe::bake {
namespace {

/// Embree gives both in the shape's own space.
bool meets_front(const EmbreeShape& shape, const RTCRay& ray, const RTCHit& hit) {
    return (ray.dir_x * hit.Ng_x + ray.dir_y * hit.Ng_y + ray.dir_z * hit.Ng_z > 0) == shape.clockwise;
}

bool passes_by_blocking(const EmbreeShape& shape, const RTCRay& ray, const RTCHit& hit) {
    const Blocking blocking = shape.blocking.empty() ? Blocking::both_ways : shape.blocking[hit.primID];
    if (blocking == Blocking::never) return (ray.mask & shadowless_bit) == 0;
    return blocking != Blocking::both_ways && meets_front(shape, ray, hit) != (blocking == Blocking::from_front);
}

}  // namespace

unsigned surface_bit(const Material& material) {
    if (greatest_transmission(material) > 0) return glass_bit;
    return material.alpha_mode == AlphaMode::opaque ? solid_bit : alpha_bit;
}

void alpha_filter(const RTCFilterFunctionNArguments* call) {
    const EmbreeShape& shape = *static_cast<const EmbreeShape*>(call->geometryUserPtr);
    const auto& [ray, hit] =
        std::pair(reinterpret_cast<const RTCRay*>(call->ray), reinterpret_cast<const RTCHit*>(call->hit));
    if (ray->mask == coarse_bit) return;
    const MeshPoint point{*shape.mesh, hit->primID, hit->u, hit->v};
    if (passes_by_blocking(shape, *ray, *hit) ||
        ((ray->mask & shape.kind) == 0 && ((ray->mask & shape.mask(hit->primID)) == 0 ||
                                           (shape.kind == glass_bit && transmission(*shape.scene, point) > 0)))) {
        call->valid[0] = 0;
        return;
    }
    const std::array<Vector2, 3>& uvs = shape.triangles[hit->primID].uvs;
    const float covered =
        coverage(*shape.scene, point, (1 - hit->u - hit->v) * uvs[0] + hit->u * uvs[1] + hit->v * uvs[2]);
    if (covered <= 0) call->valid[0] = 0;
    if (covered <= 0 || covered >= 1) return;
    // The chance is a hash of the hit, so that it is the same if the BVH holds the triangle twice.
    std::uint64_t hash = mix_seed(hit->geomID, hit->instID[0]);
    for (const float x : {hit->u, hit->v, ray->tfar}) hash = mix_seed(hash, std::bit_cast<std::uint32_t>(x));
    if (unit_float(hash) >= covered) call->valid[0] = 0;
}

void front_filter(const RTCFilterFunctionNArguments* call) {
    if (!meets_front(*static_cast<const EmbreeShape*>(call->geometryUserPtr),
                     *reinterpret_cast<const RTCRay*>(call->ray), *reinterpret_cast<const RTCHit*>(call->hit)))
        call->valid[0] = 0;
}

}  // namespace libprobe::bake
