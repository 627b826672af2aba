#include "staging.hpp"

#include <array>
#include <set>

#include "points_file.hpp"

namespace libprobe::viewer {
namespace {

constexpr float eye_height = 1.6f;
/// Metres. What is further off, such as a sky dome or a plain, is no better than the void. What is nearer makes a view
/// deeper only up to the second.
constexpr float backdrop_distance = 60, deep_distance = 15;

/// 1, or less in a level too small for a person.
float person_scale(const Level& level) {
    const Vector3 sizes = level.world.bounds().sizes();
    return std::min({1.0f, std::max(sizes.y() / 2.4f, sizes.maxCoeff() / 20), sizes.maxCoeff() / 5.5f});
}

Vector3 compass(float angle) {
    return {std::sin(angle), 0, std::cos(angle)};
}

/// Buildings have such faces, and hills and domes have few.
bool is_upright(const LevelRays::Hit& hit) {
    return std::abs(hit.normal.y) < 0.1f;
}

struct Vantage {
    Vector3 eye, direction;
    float score = 0;
};

/// What the rays of one part of a view met, summed.
struct Sector {
    float fronts = 0;   ///< Rays that met the front of a surface, and not its back or the void.
    float blocked = 0;  ///< Rays that met something within arm's reach.
    float detail = 0;   ///< Different triangles met.
    float depth = 0, light = 0;
    float walls = 0;  ///< Rays that met something upright.
};

/// A good view is deep, varied, lit and of something built, has nothing in its face, and has a floor ahead for the
/// character.
Vantage best_view_from(const Level& level, const Vector3& eye, float scale) {
    constexpr int headings = 24, rays = 12, half_view = 2;
    std::array<Sector, headings> sectors;
    std::array<std::set<std::pair<std::uint32_t, std::uint32_t>>, headings / 3> met;
    float enclosure = 0;
    for (int i = 0; i < headings * rays; ++i) {
        const int heading = i / rays;
        const Vector2 u = spread_point(i).array() - 0.5f;
        const Ray ray{eye, (compass(2 * pi * (heading + u.x()) / headings) + Vector3(0, u.y(), 0)).normalized()};
        const auto hit = level.world.first_visible(ray);
        if (!hit || hit->distance > backdrop_distance) continue;
        Sector& sector = sectors[heading];
        sector.blocked += hit->distance < 1.8f * scale;
        if (to_eigen(hit->normal).dot(ray.direction) > 0) continue;
        const Color light = level.world.direct_light(ray, i);
        sector.fronts += 1;
        sector.walls += is_upright(*hit);
        if (met[heading / 3].emplace(hit->instance, hit->triangle).second) sector.detail += 1;
        sector.depth += std::sqrt(std::min(hit->distance, deep_distance));
        sector.light += std::sqrt(light.mean());
        enclosure += 1.0f / (headings * rays);
    }

    Vantage best{eye, Vector3::UnitZ()};
    for (int heading = 0; heading < headings && enclosure > 0.5f; ++heading) {
        Sector seen;
        for (int k = -half_view; k <= half_view; ++k) {
            const Sector& sector = sectors[(heading + k + headings) % headings];
            const float weight = half_view + 1 - std::abs(k);
            seen = {seen.fronts + weight * sector.fronts, seen.blocked + sector.blocked,
                    seen.detail + weight * sector.detail, seen.depth + weight * sector.depth,
                    seen.light + weight * sector.light,   seen.walls + weight * sector.walls};
        }
        const Vector3 direction = compass(2 * pi * heading / headings), ahead = eye + 3 * scale * direction;
        const std::optional<Vector3> stand = level.world.above_floor(ahead, eye_height * scale);
        const float score = enclosure * enclosure * (0.02f * seen.fronts + std::min(seen.walls, seen.fronts / 2)) *
                            seen.depth * seen.detail * std::sqrt(seen.light + 1e-6f) / (1 + seen.blocked / 2) *
                            (stand && (*stand - ahead).norm() < scale / 2 ? 1 : 0.3f);
        if (score > best.score) best = {eye, direction, score};
    }
    return best;
}

/// Looks into a model of a room, such as a Cornell box, from a side that is open, if one is.
std::optional<Camera> through_open_side(const Level& level, Camera camera, float aspect) {
    constexpr int rays = 32;
    const Bounds& bounds = level.world.bounds();
    for (int side = 0; side < 4; ++side) {
        camera.yaw = side * pi / 2;
        camera = framing(camera, bounds, aspect, 0);
        int inside = 0;
        for (int i = 0; i < rays; ++i) {
            const Vector2 screen = spread_point(i).array() - 0.5f;
            const Ray ray = camera.ray_through(screen, 1);
            const auto hit = level.world.first_solid(ray);
            inside += hit && to_eigen(hit->normal).dot(ray.direction) < 0 &&
                      hit->distance > 1.1f * bounds.exteriorDistance(ray.origin);
        }
        if (inside > rays * 3 / 4) return camera;
    }
    return std::nullopt;
}

/// How many of a few level rays meet a wall that is neither far off nor in the way, up to half of them.
int walls_around(const Level& level, const Vector3& eye, float scale) {
    constexpr int rays = 12;
    int walls = 0;
    for (int i = 0; i < rays; ++i) {
        const auto hit = level.world.first_visible({eye, compass(2 * pi * i / rays), 2 * deep_distance});
        walls += hit && hit->distance > 2 * scale && is_upright(*hit);
    }
    return std::min(walls, rays / 2);
}

Vantage best_view(const Level& level, const Bounds& subject) {
    // In a landscape, few of the places are near a building. So many get a glance, and the best of those a good look.
    constexpr std::size_t glances = 2000, looks = 250;
    const float scale = person_scale(level);
    std::vector<std::pair<int, Vector3>> eyes;
    for (const Vec3& point : level.world.standing_places(subject, glances)) {
        const std::optional<Vector3> eye = level.world.above_floor(to_eigen(point), eye_height * scale);
        if (eye && level.world.elbow_room(*eye) >= 0.6f * scale)
            eyes.emplace_back(walls_around(level, *eye, scale), *eye);
    }
    std::ranges::stable_sort(eyes, std::greater{}, [](const auto& eye) { return eye.first; });
    Vantage best{subject.center(), Vector3::UnitZ()};
    for (std::size_t i = 0; i < std::min(looks, eyes.size()); ++i) {
        const Vantage vantage = best_view_from(level, eyes[i].second, scale);
        if (vantage.score > best.score) best = vantage;
    }
    return best;
}

/// The part of a level that is worth framing: all but the meshes that dwarf the rest, as a dome or a ground does.
Bounds subject_of(const Level& level) {
    constexpr float dwarfing = 4;
    std::vector<Bounds> of_meshes(level.scene.meshes.size()), parts;
    for (std::size_t i = 0; i < of_meshes.size(); ++i) {
        for (const Vec3& position : level.scene.meshes[i].positions) of_meshes[i].extend(to_eigen(position));
    }
    parts.reserve(level.scene.instances.size());
    for (const bake::Instance& instance : level.scene.instances)
        parts.push_back(transformed(of_meshes[instance.mesh], to_eigen(instance.transform)));
    std::ranges::sort(parts, {}, [](const Bounds& part) { return part.diagonal().norm(); });
    Bounds subject;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const float size = parts[i].diagonal().norm();
        const bool is_backdrop = size > backdrop_distance && size > dwarfing * subject.diagonal().norm();
        if (i > 0 && i + 3 >= parts.size() && is_backdrop) break;
        subject.extend(parts[i]);
    }
    return subject.intersection(level.world.bounds());
}

Camera starting_camera(const Level& level, float aspect) {
    Camera camera{.orbit_radius = 3 * person_scale(level)};
    if (!level.scene.cameras.empty()) {
        const bake::Camera& placed = level.scene.cameras.front();
        camera.eye = to_eigen(placed.transform.translation);
        camera.look_along(-to_eigen(placed.transform.z));
        camera.vertical_fov = placed.vertical_fov;
        return camera;
    }
    if (person_scale(level) < 1) {
        if (const std::optional<Camera> outside = through_open_side(level, camera, aspect)) return *outside;
    }
    const Bounds subject = subject_of(level);
    const Vantage vantage = best_view(level, subject);
    if (vantage.score <= 0) return framing({.yaw = 30 * degree}, subject, aspect, -25 * degree);
    camera.eye = vantage.eye;
    camera.look_along(vantage.direction);
    return camera;
}

Camera chosen_camera(const Level& level, const Options& options) {
    Camera camera = options.eye && options.target ? Camera{.orbit_radius = 3 * person_scale(level)}
                                                  : starting_camera(level, options.size.aspect());
    camera.vertical_fov = options.vertical_fov.value_or(camera.vertical_fov);
    camera.eye = options.eye.value_or(camera.eye);
    if (options.target) camera.look_along(*options.target - camera.eye);
    return camera;
}

void stand_in_view(Character& character, const Level& level, const Camera& camera) {
    const Bounds& bounds = level.world.bounds();
    const float chest = Character::chest_height * character.scale;
    character.position = {bounds.max().x() + chest, bounds.min().y() + chest, bounds.center().z()};

    // Of the places in view, take the roomiest that is not much nearer or further than a full-length portrait.
    const float portrait = bounds.exteriorDistance(camera.eye) + 2.2f * chest / std::tan(camera.vertical_fov / 2);
    float best = 0;
    for (const float across : {0.15f, -0.15f, 0.35f, -0.35f, 0.0f}) {
        for (const float share : {1.0f, 1.3f, 0.85f, 0.75f, 0.65f, 0.5f}) {
            const Ray ray = camera.ray_through({across, 0}, 1);
            if (level.world.free_distance(ray) < share * portrait) continue;
            const auto place = level.world.above_floor(ray.origin + share * portrait * ray.direction, chest);
            if (!place) continue;
            const Vector3 to_knees = *place - Vector3(0, chest / 2, 0) - camera.eye;
            const bool hidden = level.world.free_distance({camera.eye, to_knees.normalized()}) < to_knees.norm();
            // A floor is better than the top of a table.
            const float raised = (place->y() - chest - bounds.min().y()) / bounds.sizes().maxCoeff();
            const float room = std::min({chest, level.world.elbow_room(*place),  //
                                         level.world.elbow_room(*place - Vector3(0, 0.7f * chest, 0))});
            if (const float score = room * std::min(share, 1 / share) * (hidden ? 0.1f : 1) / (1 + 8 * raised);
                score > best) {
                best = score;
                character.position = *place;
            }
        }
    }
}

/// There and back along the longest free line, as far as the floor stays level.
std::vector<Vector3> stroll(const Level& level, const Character& character) {
    constexpr int headings = 16, max_steps = 30;
    const float chest = Character::chest_height * character.scale, step = 0.3f * character.scale;
    Vector3 farthest = Vector3::Zero();
    for (int i = 0; i < headings; ++i) {
        const Vector3 direction = compass(character.heading + 2 * pi * i / headings);
        for (int steps = 1; steps <= max_steps; ++steps) {
            const Vector3 point = character.position + steps * step * direction;
            const std::optional<Vector3> place = level.world.above_floor(point, chest);
            if (!place || std::abs(place->y() - point.y()) > step / 2 || level.world.elbow_room(point) < 1.2f * step)
                break;
            if (steps * step > farthest.norm() + step / 2) farthest = point - character.position;
        }
    }
    return {character.position, character.position + farthest};
}

}  // namespace

Staging stage(const Level& level, const Options& options) {
    Staging staging{options.view};
    staging.view.camera = chosen_camera(level, options);
    Character& character = staging.view.character;
    character.scale = person_scale(level);
    if (!options.walk.empty()) {
        for (const QueryPoint& point : read_points_file(options.walk, PointColumns::normal)) {
            staging.path.push_back(to_eigen(point.position));
        }
    }

    if (options.character_at) {
        character.position = *options.character_at;
    } else if (!staging.path.empty()) {
        character.position = staging.path.front();
    } else {
        stand_in_view(character, level, staging.view.camera);
    }
    const Vector3 to_camera = staging.view.camera.eye - character.position;
    character.heading = std::atan2(to_camera.x(), to_camera.z()) + 0.4f;
    if (staging.path.empty()) staging.path = stroll(level, character);
    if (options.frame_level) {
        staging.view.camera.yaw = 30 * degree;
        staging.view.camera = framing(staging.view.camera, level.world.bounds(), options.size.aspect());
    }
    return staging;
}

}  // namespace libprobe::viewer
