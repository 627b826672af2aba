// Size alone says little, since a landscape may be kilometres wide. But a landscape has few sheer walls, and a
// building's are some metres high.

#include "diagnosis/examination.hpp"
#include "math/sampling.hpp"

namespace libprobe::bake {
namespace {

struct WallPoint {
    float height, area;  ///< Above the floor at its foot, and what it stands for.
};

/// The height above their floors that three quarters of the walls' area stay under. 0 if slopes far outweigh them.
float typical_wall_height(const Examination& level, std::span<const std::uint32_t> instances) {
    constexpr std::size_t points = 2048;
    const auto count = static_cast<std::uint32_t>(std::min<std::size_t>(64, points / instances.size()));
    const auto is_sheer = [](const Vector3& normal) { return std::abs(normal.y()) < 0.05f; };
    const auto is_not_flat = [](const Vector3& normal) { return std::abs(normal.y()) < 0.995f; };
    std::vector<WallPoint> walls;
    double wall_area = 0, all_area = 0;
    for (const std::uint32_t instance : instances) {
        for (const SurfacePoint& point : level.scatter(instance, 1, is_not_flat)) all_area += point.area;
        const Bounds own = level.bounds_of(instance);
        for (const SurfacePoint& point : level.scatter(instance, count, is_sheer)) {
            const Vector3 before = point.position + 0.002f * own.sizes().y() * point.normal;
            // Where there is no floor, it is the side of a model or of a slab of ground.
            const auto floor = level.geometry.intersect({before, -Vector3::UnitY()}, Surfaces::all);
            walls.push_back({floor ? floor->distance : 0, floor ? point.area : 0});
            wall_area += walls.back().area;
        }
    }
    constexpr double least_wall_share = 0.02;
    if (!(wall_area > least_wall_share * all_area)) return 0;
    std::ranges::sort(walls, {}, &WallPoint::height);
    double below = 0;
    for (const WallPoint& wall : walls) {
        below += wall.area;
        if (below >= 0.75 * wall_area) return wall.height;
    }
    return 0;
}

}  // namespace

bool warn_of_units(const Examination& level, Report& report) {
    const Vector3 size = level.geometry.bounds().sizes();
    const std::string extent = fmt::format("{:.4g} x {:.4g} x {:.4g} m", size.x(), size.y(), size.z());
    const float unit = level.settings.unit_scale.value_or(1);
    if (constexpr float smallest_level = 0.5f; unit < 1 && size.maxCoeff() < smallest_level) {
        warn(report, "level-units", "unit_scale",
             "with a unit_scale of {:g} the level measures only {}. Its exporter may have scaled it already: raise or "
             "remove unit_scale.",
             unit, extent);
        return true;
    }
    // In centimetres a room 2.4 m high gives 180, and a cup measures 10.
    constexpr float tallest_walls = 120, largest_typical_mesh = 10, tallest_in_centimetres = 1200;
    if (level.settings.unit_scale == 1 || size.y() < tallest_walls) return false;

    std::vector<std::uint32_t> instances = spread_over(level.scene.instances.size(), 512);
    const auto is_sky = [&](std::uint32_t instance) {
        return !level.scene.instances[instance].casts_shadow || level.is_backdrop(instance) ||
               level.bounds_of(instance).isEmpty();
    };
    if (!std::ranges::all_of(instances, is_sky)) std::erase_if(instances, is_sky);
    std::vector<float> sizes(instances.size());
    std::ranges::transform(instances, sizes.begin(),
                           [&](std::uint32_t i) { return level.bounds_of(i).diagonal().norm(); });
    const float mesh_size = percentile(sizes, 0.25f), walls = typical_wall_height(level, instances);
    if (walls < tallest_walls || mesh_size < largest_typical_mesh) return false;

    const bool is_finer = walls > tallest_in_centimetres;
    warn(report, "level-units", "unit_scale",
         "the level seems to be in {}: it measures {}, and a quarter of its walls' area is over {:.0f} m above the "
         "floor. "
         "Set \"unit_scale\": {:g}, the metres in one of its units (0.01 for centimetres, 0.001 for millimetres), or 1 "
         "if it really is that large.",
         is_finer ? "millimetres" : "centimetres", extent, walls, unit * (is_finer ? 0.001 : 0.01));
    return true;
}

}  // namespace libprobe::bake
