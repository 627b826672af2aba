#include "reflections/view_change.hpp"

#include "edit/cluster_light.hpp"

namespace libprobe::bake {
namespace {

/// The most are a tenth of the rays that a block of a default cubemap takes.
constexpr std::uint32_t first_view_paths = 32, most_view_paths = 512;
/// They find anything that covers a few texels of a default cubemap each way.
constexpr std::uint32_t sight_rays = 256;

Ray ray_through(const Vec3& eye, std::size_t block, Sampler& sampler) {
    const Vector2 u = sampler.next_2d();
    return {to_eigen(eye), to_eigen(KeptView::grid.direction(KeptView::grid.texel(block), u.x(), u.y()))};
}

/// By the spheres around its boxes.
bool is_aimed_at(const Ray& ray, const Region& region) {
    return std::ranges::any_of(region.boxes(), [&](const Bounds& box) {
        const Vector3 to_centre = box.center() - ray.origin;
        const float along = std::max(0.0f, to_centre.dot(ray.direction));
        return (to_centre - along * ray.direction).norm() <= box.diagonal().norm() / 2;
    });
}

/// Whether the ray first meets a surface that only this version of the level has.
bool meets_edit(const Ray& ray, const SurfaceChange& edit, const SurfaceChange::Version& level) {
    const auto hit = level.geometry->intersect(ray, Surfaces::shown);
    if (!hit || !level.is_changed[hit->id.instance]) return false;
    const Vector3 point = ray.origin + ray.direction * hit->distance;
    const float rounding = 4 * level.geometry->triangle(hit->id).tolerance + 1e-5f * hit->distance;
    return edit.reshaped.is_near(point, rounding) || edit.repainted.is_near(point, rounding);
}

bool shows_edit(const Vec3& eye, std::size_t block, const SurfaceChange& edit, std::uint64_t seed) {
    for (std::uint32_t i = 0; i < sight_rays && edit.changes_surfaces(); ++i) {
        Sampler sampler(seed, i);
        const Ray ray = ray_through(eye, block, sampler);
        if (!is_aimed_at(ray, edit.reshaped) && !is_aimed_at(ray, edit.repainted)) continue;
        if (meets_edit(ray, edit, edit.before) || meets_edit(ray, edit, edit.after)) return true;
    }
    return false;
}

/// Sums over the pairs of paths through one block, in cd/m^2.
struct ViewTally {
    Eigen::Array3d change = Eigen::Array3d::Zero();
    double squares = 0, old = 0;
    std::uint32_t paths = 0;

    Stages add_paths(std::uint32_t count, Vec3 eye, std::size_t block, const LightChange& light, std::uint64_t seed) {
        const LitLevel before = light.before(), after = light.after();
        for (; paths < count; ++paths) {
            if (paths % first_view_paths == 0) co_yield Stages::pause();
            Sampler sampler(seed, paths);
            const Ray ray = ray_through(eye, block, sampler);
            const auto radiance = [&](const Tracer* tracer) -> Eigen::Array3d {
                const CameraSample seen = tracer->trace_camera_ray(ray, sampler);
                return (seen.emitted + seen.direct + seen.indirect).cast<double>();
            };
            Eigen::Array3d own = Eigen::Array3d::Zero();
            for (std::uint32_t source = 0; source < before.sources; ++source) {
                const Eigen::Array3d was = radiance(before.tracers[source]);
                old += was.mean();
                if (source < after.sources) own += radiance(after.tracers[source]) - was;
            }
            change += own, squares += own.square().mean();
        }
    }

    [[nodiscard]] double mean() const { return std::sqrt(change.square().mean()) / paths; }
    [[nodiscard]] double noise() const { return std::sqrt(std::max(0.0, squares / paths - mean() * mean()) / paths); }
};

}  // namespace

Stages survey_view(Vec3 eye, BlockValues& drifts, const SurfaceChange& level, const LightChange& change,
                   float tolerance, std::uint64_t seed) {
    if (change.is_unknown()) drifts.fill(1);
    if (change.is_unknown() || change.is_none()) co_return;
    std::vector<ViewTally> tallies(KeptView::blocks);
    // A change in a block that is far darker than the others is lost among them.
    double darkest = 0;
    for (std::size_t block = 0; block < tallies.size(); ++block) {
        co_yield tallies[block].add_paths(first_view_paths, eye, block, change, mix_seed(seed, block));
        darkest += tallies[block].old / first_view_paths / KeptView::blocks / 4;
    }
    for (std::size_t block = 0; block < tallies.size(); ++block) {
        co_yield Stages::pause();
        const float left = tolerance - drifts[block];
        if (left <= 0 || shows_edit(eye, block, level, mix_seed(~seed, block))) {
            drifts[block] = 1;
            continue;
        }
        ViewTally& tally = tallies[block];
        const auto scale = [&] { return std::max(darkest, tally.old / tally.paths); };
        while (tally.paths < most_view_paths && std::abs(tally.mean() - left * scale()) < 2 * tally.noise())
            co_yield tally.add_paths(4 * tally.paths, eye, block, change, mix_seed(seed, block));
        if (const double found = std::max(tally.mean(), tally.noise()); found > 0)
            drifts[block] += found < scale() ? static_cast<float>(found / scale()) : 1;
    }
}

std::bitset<KeptView::blocks> blocks_within(const BlockValues& drifts, float tolerance) {
    float squares = 0;
    for (const float drift : drifts) squares += drift <= tolerance ? drift * drift / KeptView::blocks : 0;
    const float allowed = std::sqrt(squares) <= rms_drift_share * tolerance ? tolerance : rms_drift_share * tolerance;
    std::bitset<KeptView::blocks> kept;
    for (std::size_t block = 0; block < kept.size(); ++block) kept[block] = drifts[block] <= allowed;
    return kept;
}

}  // namespace libprobe::bake
