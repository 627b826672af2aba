#include "solve/cell_reader.hpp"

namespace libprobe::bake {

void RayBundle::cast(const SurfaceLight& surfaces) {
    if (size_ == 0) return;
    const Geometry& geometry = surfaces.tracer.geometry();
    std::array<Vector3, capacity> points;
    std::array<std::uint32_t, capacity> nodes, lanes;
    std::size_t landed = 0;
    for (std::uint32_t i = 0; i < size_; ++i) {
        hits_[i] = geometry.intersect(rays_[i], Surfaces::all);
        if (!hits_[i]) continue;
        const Hit& hit = *hits_[i];
        geometry.prefetch(hit.id);
        points[landed] = rays_[i].origin + rays_[i].direction * hit.distance;
        nodes[landed] = normal_class(hit.normal.dot(rays_[i].direction) < 0 ? hit.normal : Vector3(-hit.normal));
        lanes[landed++] = i;
    }
    std::array<CellMap::Range, capacity> found;
    surfaces.map.candidates(std::span(points).first(landed), nodes, found);
    for (std::size_t k = 0; k < landed; ++k) {
        cells_[lanes[k]] = found[k];
        prefetch_surface(geometry, *hits_[lanes[k]]);
        __builtin_prefetch(surfaces.map.cells().data() + found[k].first);
        if (!surfaces.light.empty()) __builtin_prefetch(surfaces.light.data() + found[k].first);
    }
}

}  // namespace libprobe::bake
