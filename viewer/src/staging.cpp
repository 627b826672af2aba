#include "staging.hpp"

#include <array>

#include "points_file.hpp"
#include "trace/tracer.hpp"

namespace libprobe::viewer {
namespace {

constexpr float eye_height = 1.6f;

/// 1, or less in a level too small for a person.
float person_scale(const Level& level) {
    const Vector3 sizes = level.geometry.bounds().sizes();
    return std::min({1.0f, std::max(sizes.y() / 2.4f, sizes.maxCoeff() / 20), sizes.maxCoeff() / 5});
}

Vector3 compass(float angle) {
    return {std::sin(angle), 0, std::cos(angle)};
}

/// Metres to the nearest surface around a point, at its own height.
float clearance(const Level& level, const Vector3& point) {
    constexpr int rays = 16;
    float nearest = bake::infinity;
    for (int i = 0; i < rays; ++i) {
        nearest = std::min(nearest, level.free_distance({point, compass(2 * pi * i / rays)}));
    }
    return nearest;
}

/// The point `height` above the floor below `point`, if there is a floor and room to stand on it.
std::optional<Vector3> above_floor(const Level& level, const Vector3& point, float height) {
    const auto floor = level.geometry.intersect({point, -Vector3::UnitY()}, bake::Surfaces::solid);
    if (!floor || std::abs(floor->normal.y()) < 0.9f) return std::nullopt;
    const Vector3 raised = point + Vector3(0, height - floor->distance, 0);
    const Vector3 ankle = raised - Vector3(0, 0.95f * height, 0);
    if (level.free_distance({ankle, Vector3::UnitY()}) < 1.2f * height) return std::nullopt;
    return raised;
}

struct Vantage {
    Vector3 eye, direction;
    float score = 0;
};

/// A good view is deep, sees the fronts of surfaces rather than their backs or the void, and is lit.
Vantage best_view_from(const Level& level, const bake::Tracer& tracer, const Vector3& eye) {
    constexpr int headings = 24, rows = 4, half_view = 2;
    struct Sector {
        float depth = 0, fronts = 0, lit = 0;
    };
    std::array<Sector, headings> sectors;
    float enclosure = 0;
    for (int i = 0; i < headings * rows; ++i) {
        const int heading = i / rows;
        const Vector3 slope(0, 0.16f * (i % rows) - 0.16f, 0);
        const bake::Ray ray{eye, (compass(2 * pi * heading / headings) + slope).normalized()};
        const auto hit = level.geometry.intersect(ray, bake::Surfaces::all_but_glass);
        if (!hit || hit->normal.dot(ray.direction) > 0) continue;
        bake::Sampler sampler(0, i);
        Sector& sector = sectors[heading];
        sector.depth += std::sqrt(hit->distance);
        sector.fronts += 1;
        const bake::CameraSample light = tracer.trace_camera_ray(ray, sampler);
        sector.lit += std::sqrt((light.direct + light.indirect).mean());
        enclosure += 1.0f / (headings * rows);
    }

    Vantage best{eye, Vector3::UnitZ()};
    for (int heading = 0; heading < headings && enclosure > 0.5f; ++heading) {
        Sector seen;
        for (int k = -half_view; k <= half_view; ++k) {
            const Sector& sector = sectors[(heading + k + headings) % headings];
            const float weight = half_view + 1 - std::abs(k);
            seen.depth += weight * sector.depth;
            seen.fronts += weight * sector.fronts;
            seen.lit += weight * sector.lit;
        }
        const float score = enclosure * enclosure * seen.fronts * seen.depth * std::sqrt(seen.lit);
        if (score > best.score) best = {eye, compass(2 * pi * heading / headings), score};
    }
    return best;
}

Vantage best_view(const Level& level) {
    constexpr std::uint32_t candidates = 400;
    const bake::Tracer tracer(level.geometry, level.settings);
    const Bounds& bounds = level.geometry.bounds();
    const float scale = person_scale(level);
    Vantage best{bounds.center(), Vector3::UnitZ()};
    for (std::uint32_t i = 0; i < candidates; ++i) {
        bake::Sampler sampler(1, i);
        const Vector2 plan = sampler.next_2d();
        const Vector3 point =
            bounds.min() + bounds.sizes().cwiseProduct(Vector3(plan.x(), sampler.next_1d(), plan.y()));
        const std::optional<Vector3> eye = above_floor(level, point, eye_height * scale);
        if (!eye || clearance(level, *eye) < 0.6f * scale) continue;
        const Vantage vantage = best_view_from(level, tracer, *eye);
        if (vantage.score > best.score) best = vantage;
    }
    return best;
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
    const Vantage vantage = best_view(level);
    if (vantage.score <= 0) return framing({.yaw = 30 * degree}, level.geometry.bounds(), aspect);
    camera.eye = vantage.eye;
    camera.look_along(vantage.direction);
    return camera;
}

Camera chosen_camera(const Level& level, const Options& options) {
    Camera camera = options.frame_level || (options.eye && options.target)
                        ? Camera{.yaw = 30 * degree, .orbit_radius = 3 * person_scale(level)}
                        : starting_camera(level, options.size.aspect());
    camera.vertical_fov = options.vertical_fov.value_or(camera.vertical_fov);
    camera.eye = options.eye.value_or(camera.eye);
    if (options.target) camera.look_along(*options.target - camera.eye);
    return options.frame_level ? framing(camera, level.geometry.bounds(), options.size.aspect()) : camera;
}

void stand_in_view(Character& character, const Level& level, const Camera& camera) {
    const Bounds& bounds = level.geometry.bounds();
    const float chest = Character::chest_height * character.scale;
    character.position = {bounds.max().x() + chest, bounds.min().y() + chest, bounds.center().z()};

    // Of the places in view, take the roomiest that is not much nearer or further than a full-length portrait.
    const float portrait = bounds.exteriorDistance(camera.eye) + 2.2f * chest / std::tan(camera.vertical_fov / 2);
    float best = 0;
    for (const float across : {0.15f, -0.15f, 0.35f, -0.35f}) {
        for (const float share : {1.0f, 1.3f, 0.8f, 0.6f, 0.4f}) {
            const bake::Ray ray = camera.ray_through({across, 0}, 1);
            if (level.free_distance(ray) < share * portrait) continue;
            const auto place = above_floor(level, ray.origin + share * portrait * ray.direction, chest);
            if (!place) continue;
            const float room = std::min({chest, clearance(level, *place),  //
                                         clearance(level, *place - Vector3(0, 0.7f * chest, 0))});
            if (const float score = room * std::min(share, 1 / share); score > best) {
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
            const std::optional<Vector3> place = above_floor(level, point, chest);
            if (!place || std::abs(place->y() - point.y()) > step / 2 || clearance(level, point) < 1.2f * step) break;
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
    return staging;
}

}  // namespace libprobe::viewer
