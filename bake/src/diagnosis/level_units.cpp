// Size alone says little, since a landscape may be kilometres wide. But a landscape has few sheer walls, and a
// building's are some metres high.

#include "diagnosis/examination.hpp"
#include "math/sampling.hpp"

namespace libprobe::bake {
namespace {

struct WallPoint {
    float height, area;  ///< Above the floor at its foot, and what it stands for.
};

struct TypicalWalls {
    /// Above their floors, that three quarters of their area stay under. 0 if slopes far outweigh them.
    float height = 0;
    bool is_indoors = false;  ///< Most of it is under a ceiling.
};

std::string extent_text(const Examination& level) {
    const Vector3 size = level.geometry.bounds().sizes();
    return fmt::format("{:.4g} x {:.4g} x {:.4g} m", size.x(), size.y(), size.z());
}

TypicalWalls typical_walls(const Examination& level, std::span<const std::uint32_t> instances) {
    constexpr std::size_t points = 2048;
    const auto count = static_cast<std::uint32_t>(std::min<std::size_t>(64, points / instances.size()));
    const auto is_sheer = [](const Vector3& normal) { return std::abs(normal.y()) < 0.05f; };
    const auto is_not_flat = [](const Vector3& normal) { return std::abs(normal.y()) < 0.995f; };
    std::vector<WallPoint> walls;
    double wall_area = 0, indoor_area = 0, all_area = 0;
    for (const std::uint32_t instance : instances) {
        for (const SurfacePoint& point : level.scatter(instance, 1, is_not_flat)) all_area += point.area;
        const Bounds& own = level.bounds_of(instance);
        for (const SurfacePoint& point : level.scatter(instance, count, is_sheer)) {
            const Vector3 before = point.position + 0.002f * own.sizes().y() * point.normal;
            // Where there is no floor, it is the side of a model or of a slab of ground.
            const auto floor = level.geometry.intersect({before, -Vector3::UnitY()}, Surfaces::all);
            walls.push_back({floor ? floor->distance : 0, floor ? point.area : 0});
            wall_area += walls.back().area;
            if (level.geometry.occluded({before, Vector3::UnitY()}, Surfaces::all)) indoor_area += walls.back().area;
        }
    }
    constexpr double least_wall_share = 0.02;
    if (!(wall_area > least_wall_share * all_area)) return {};
    std::ranges::sort(walls, {}, &WallPoint::height);
    double below = 0;
    for (const WallPoint& wall : walls) {
        below += wall.area;
        if (below >= 0.75 * wall_area) return {wall.height, indoor_area > wall_area / 2};
    }
    return {};
}

}  // namespace

bool warn_of_tiny_level(const Examination& level, Report& report) {
    constexpr float smallest_level = 0.5f;
    const float unit = level.settings.unit_scale.value_or(1);
    if (unit >= 1 || level.geometry.bounds().sizes().maxCoeff() >= smallest_level) return false;
    warn(report, "level-units", "unit_scale",
         "with a unit_scale of {:g} the level measures only {}. Its exporter may have scaled it already: raise or "
         "remove unit_scale.",
         unit, extent_text(level));
    return true;
}

std::optional<Warning> check_level_units(const Examination& level) {
    // A room 2.4 m high gives 180 in centimetres and 70 in inches, and a cup measures 10 cm. Towers are real up to the
    // first height, and halls up to the second.
    constexpr float tallest_walls = 120, tallest_indoors = 55, largest_typical_mesh = 10, tallest_in_centimetres = 1200;
    if (level.settings.unit_scale == 1 || level.geometry.bounds().sizes().y() < tallest_indoors) return std::nullopt;

    std::vector<std::uint32_t> instances = spread_over(level.scene.instances.size(), 512);
    const auto is_sky = [&](std::uint32_t instance) {
        return !level.scene.instances[instance].casts_shadow || level.is_backdrop(instance) ||
               level.bounds_of(instance).isEmpty();
    };
    if (!std::ranges::all_of(instances, is_sky)) std::erase_if(instances, is_sky);
    std::vector<float> sizes(instances.size());
    std::ranges::transform(instances, sizes.begin(),
                           [&](std::uint32_t i) { return level.bounds_of(i).diagonal().norm(); });
    const auto [walls, is_indoors] = typical_walls(level, instances);
    if (walls < (is_indoors ? tallest_indoors : tallest_walls) || percentile(sizes, 0.25f) < largest_typical_mesh)
        return std::nullopt;

    const auto [name, metres] = walls > tallest_in_centimetres ? std::pair("millimetres", 0.001)
                                : walls > tallest_walls        ? std::pair("centimetres", 0.01)
                                                               : std::pair("inches", 0.0254);
    if (const std::optional<float> given = level.settings.unit_scale) {
        return make_warning("level-units", "unit_scale",
                            "with a unit_scale of {:g} the level measures {}, and a quarter of its walls' area is over "
                            "{:.0f} m above the floor. Try \"unit_scale\": {:g}, the metres in one of its units. If it "
                            "really is that large, add \"level-units\" to \"silence\".",
                            *given, extent_text(level), walls, *given * metres);
    }
    return make_warning("level-units", "unit_scale",
                        "the level seems to be in {}: it measures {}, and a quarter of its walls' area is over {:.0f} "
                        "m above the floor. Add \"unit_scale\": {:g}, the metres in one of its units, to the settings "
                        "(0.01 for centimetres, 0.001 for millimetres), or 1 if it really is that large.",
                        name, extent_text(level), walls, metres);
}

}  // namespace libprobe::bake
