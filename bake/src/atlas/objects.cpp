#include "atlas/objects.hpp"

#include <map>

#include "atlas/foliage.hpp"
#include "io/fail.hpp"
#include "io/limits.hpp"
#include "scene/instances.hpp"
#include "unwrap/unwrap.hpp"

namespace libprobe::bake {
namespace {

/// Instances share coordinates while no direction is stretched by more than this between them.
constexpr float alike_scale = 1.15f;
/// A mesh whose surface fills less of its charts and gutters is clutter. Squares of one texel fill 1 / 16.
constexpr double least_fill = 0.06;

/// A mesh at one scale.
struct Scaled {
    std::uint32_t mesh;
    Eigen::Matrix3f to_texels;
};

bool is_clutter(std::span<const Chart> charts) {
    double area = 0, texels = 0;
    for (const Chart& chart : charts) area += chart.area(), texels += texels_with_gutter(chart);
    return area < least_fill * texels;
}

Stage unwrapping(const Scene& scene, std::span<const Scaled> jobs, std::vector<std::vector<Chart>>& unwrapped) {
    unwrapped.resize(jobs.size());
    const auto run = [&scene, jobs](std::size_t task) {
        ByteWriter out;
        for (const Chart& chart : unwrap(scene.meshes[jobs[task].mesh], jobs[task].to_texels)) chart.write(out);
        return out.take();
    };
    const auto accept = [&unwrapped](std::size_t task, std::span<const std::byte> result) {
        for (ByteReader in(result); in.remaining() > 0;) unwrapped[task].push_back(Chart::read(in));
    };
    return {unwrap_stage, jobs.size(), run, accept};
}

}  // namespace

/// Compares the lengths of some of the mesh's edges, so that a flat one may be scaled along its normal at will.
bool is_alike(const Mesh& mesh, const Eigen::Matrix3f& a, const Eigen::Matrix3f& b) {
    constexpr std::size_t most_compared = 64;
    for (std::size_t i = 0; i < mesh.triangles.size(); i += 1 + mesh.triangles.size() / most_compared) {
        for (int k = 0; k < 3; ++k) {
            const Vector3 edge =
                to_eigen(mesh.positions[mesh.triangles[i][k]] - mesh.positions[mesh.triangles[i][(k + 1) % 3]]);
            const float in_a = (a * edge).norm(), in_b = (b * edge).norm();
            if (std::max(in_a, in_b) > alike_scale * std::min(in_a, in_b)) return false;
        }
    }
    return true;
}

Exemptions find_exemptions(const Scene& scene) {
    std::vector<bool> is_leafy(scene.meshes.size());
    for (std::size_t i = 0; i < is_leafy.size(); ++i) is_leafy[i] = is_foliage(scene, scene.meshes[i]);
    Exemptions exemptions(scene.instances.size());
    for (std::size_t i = 0; i < exemptions.size(); ++i) {
        const Instance& instance = scene.instances[i];
        if (instance.lightmap == LightmapUse::never) exemptions[i] = ProbeLit::Reason::opted_out;
        if (instance.lightmap == LightmapUse::moving) exemptions[i] = ProbeLit::Reason::moving;
        if (instance.lightmap != LightmapUse::automatic) continue;
        if (is_leafy[instance.mesh] && !instance.is_decal) exemptions[i] = ProbeLit::Reason::foliage;
        if (scene.materials[scene.meshes[instance.mesh].material].is_unlit) exemptions[i] = ProbeLit::Reason::unlit;
    }
    return exemptions;
}

Objects unwrap_objects(const Scene& scene, const Exemptions& exemptions, float texel_size, Scheduler& scheduler) {
    Objects objects{texel_size};
    std::vector<Scaled> jobs;
    std::vector<std::vector<std::uint32_t>> jobs_of_mesh(scene.meshes.size());
    std::vector<std::uint32_t> job_of(scene.instances.size());
    for (std::uint32_t i = 0; i < scene.instances.size(); ++i) {
        const Instance& instance = scene.instances[i];
        if (exemptions[i] || instance.lightmap == LightmapUse::authored) continue;
        const Eigen::Matrix3f to_texels =
            to_eigen(instance.transform).linear() / instance.texel_size.value_or(texel_size);
        std::vector<std::uint32_t>& known = jobs_of_mesh[instance.mesh];
        const auto alike = std::ranges::find_if(known, [&](std::uint32_t job) {
            return is_alike(scene.meshes[instance.mesh], jobs[job].to_texels, to_texels);
        });
        job_of[i] = alike != known.end() ? *alike : known.emplace_back(static_cast<std::uint32_t>(jobs.size()));
        if (job_of[i] == jobs.size()) jobs.push_back({instance.mesh, to_texels});
    }
    scheduler.run(unwrapping(scene, jobs, objects.unwrapped));
    std::vector<bool> is_small(jobs.size());
    for (std::size_t job = 0; job < jobs.size(); ++job) is_small[job] = is_clutter(objects.unwrapped[job]);

    const InstanceLabels labels(scene);
    std::map<std::tuple<std::uint32_t, std::uint32_t, float, bool>, std::size_t> by_origin;
    for (std::uint32_t i = 0; i < scene.instances.size(); ++i) {
        const Instance& instance = scene.instances[i];
        if (exemptions[i] ||
            (instance.lightmap == LightmapUse::automatic && is_small[job_of[i]] && !instance.is_decal)) {
            objects.left_to_probes.push_back(
                {i, instance.name, exemptions[i].value_or(ProbeLit::Reason::clutter), labels.label(i)});
            continue;
        }
        const Object fresh{.texel_size = instance.texel_size.value_or(texel_size),
                           .is_authored = instance.lightmap == LightmapUse::authored,
                           .charted = instance.transform};
        std::size_t index = objects.all.size();
        if (const auto& origin = instance.origin)
            index = by_origin.try_emplace({origin->node, origin->copy, fresh.texel_size, fresh.is_authored}, index)
                        .first->second;
        if (index == objects.all.size()) objects.all.push_back(fresh);
        objects.all[index].instances.push_back(i);
        if (!fresh.is_authored) objects.all[index].unwrapped.push_back(job_of[i]);
    }
    return objects;
}

double surface_area(const Scene& scene, const Instance& instance) {
    const Mesh& mesh = scene.meshes[instance.mesh];
    const Eigen::Matrix3d axes = to_eigen(instance.transform).linear().cast<double>();
    const auto edge = [&](std::uint32_t from, std::uint32_t to) -> Eigen::Vector3d {
        return axes * to_eigen(mesh.positions[to] - mesh.positions[from]).cast<double>();
    };
    double area = 0;
    for (const auto& [a, b, c] : mesh.triangles) area += edge(a, b).cross(edge(a, c)).norm() / 2;
    return area;
}

double texels_with_gutter(const Chart& chart, float coarseness) {
    const Eigen::Array2d size = (chart.bounds().sizes() / coarseness).cast<double>().array().max(1);
    return std::max(double{chart.area()} / coarseness / coarseness, size.maxCoeff()) + 3 * size.sum() + 9;
}

void check_texel_count(double texels) {
    if (texels <= limits::lightmap_texels) return;
    fail(
        "the lightmaps need at least {:.0f} texels, over the limit of {}. Raise lightmaps.texel_size or the nodes' "
        "libprobe_texel_size, or leave nodes out with libprobe_lightmap.",
        texels, limits::lightmap_texels);
}

}  // namespace libprobe::bake
