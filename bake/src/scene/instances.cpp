#include "scene/instances.hpp"

#include <fmt/core.h>

namespace libprobe::bake {

std::vector<Bounds> instance_bounds(const Scene& scene) {
    std::vector<Bounds> meshes(scene.meshes.size()), instances;
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        for (const Vec3& position : scene.meshes[i].positions) meshes[i].extend(to_eigen(position));
    }
    instances.reserve(scene.instances.size());
    for (const Instance& instance : scene.instances) {
        const Bounds& own = meshes[instance.mesh];
        instances.push_back(own.isEmpty() ? own : own.transformed(to_eigen(instance.transform)));
    }
    return instances;
}

std::uint64_t node_number(const Scene& scene, std::uint32_t instance) {
    const auto& origin = scene.instances[instance].origin;
    return origin ? origin->node : std::uint64_t{1} << 32 | instance;
}

std::string point_text(const Vector3& point) {
    return fmt::format("[{:.4g}, {:.4g}, {:.4g}]", point.x(), point.y(), point.z());
}

InstanceLabels::InstanceLabels(const Scene& scene) : scene_(scene), bounds_(instance_bounds(scene)) {
    for (const Instance& instance : scene.instances) ++uses_[instance.name];
}

std::string InstanceLabels::place_in_list(std::uint32_t instance) const {
    const auto& origin = scene_.instances[instance].origin;
    return origin ? fmt::format("nodes[{}]", origin->node) : fmt::format("scene.instances[{}]", instance);
}

std::string InstanceLabels::subject(std::uint32_t instance) const {
    const std::string& name = scene_.instances[instance].name;
    return name.empty() ? place_in_list(instance) : name;
}

std::string InstanceLabels::label(std::uint32_t instance) const {
    const Instance& placed = scene_.instances[instance];
    std::string named = fmt::format("node \"{}\"", placed.name);
    if (!placed.name.empty() && uses_.at(placed.name) == 1) return named;
    const std::string& material = scene_.materials[scene_.meshes[placed.mesh].material].name;
    return fmt::format("{} ({}around {})", placed.name.empty() ? place_in_list(instance) : named,
                       material.empty() ? "" : fmt::format("material \"{}\", ", material),
                       point_text(bounds_[instance].center()));
}

}  // namespace libprobe::bake
