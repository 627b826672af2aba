#include "schedule/fingerprint.hpp"

#include <algorithm>

#include "schedule/input_hasher.hpp"
#include "schedule/source_hash.hpp"

namespace libprobe::bake {
namespace {

/// A cap that no material reaches changes nothing, and so is no reason to bake again.
float reached_albedo(const Scene& scene, float max_albedo) {
    float palest = 0;
    for (const Material& material : scene.materials) {
        const Rgb &front = material.base_color,
                  through = material.diffuse_transmission > 0 ? material.diffuse_transmission_color : Rgb{};
        palest = std::max({palest, front.r, front.g, front.b, through.r, through.g, through.b,
                           material.measured ? material.measured->albedo().maxCoeff() : 0});
    }
    return std::min(palest, max_albedo);
}

}  // namespace

Fingerprint fingerprint(const Scene& scene, const Settings& settings) {
    return hash_of(std::string(source_hash), scene, settings, reached_albedo(scene, settings.max_albedo));
}

Fingerprint geometry_hash(const Scene& scene) {
    InputHasher hash;
    for (const Mesh& mesh : scene.meshes)
        hash(mesh.positions, mesh.triangles, scene.materials[mesh.material].double_sided);
    for (const Instance& instance : scene.instances) hash(instance.mesh, instance.transform, instance.origin);
    return hash.finish();
}

}  // namespace libprobe::bake
