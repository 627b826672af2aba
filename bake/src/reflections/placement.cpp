// Automatic placement is a set cover. Points are scattered through the free space, and each fits a box to the room
// around it. Some of them stand as candidates, which serve the points that they share a room with. The candidate that
// serves the most is taken, again and again, until what is left is not worth a probe.

#include "core/turned_box.hpp"
#include "reflections/reflections.hpp"
#include "reflections/room_fit.hpp"
#include "space/light_search.hpp"
#include "space/standing.hpp"

namespace libprobe::bake {
namespace {

constexpr const char* placement_stage = "placing reflections";
constexpr int coarse_fit_rays = 128, fine_fit_rays = 1024;
/// Sites for each probe that may be placed: enough that the smallest room worth a probe holds a dozen, or in a
/// preview two.
constexpr std::uint32_t sites_per_probe = 192, preview_sites_per_probe = sites_per_probe / 6;
/// Fewer probes than the first get no fewer sites; more than the second would only slow the search.
constexpr std::uint32_t few_probes = 8, many_probes = 64;
/// One site in this many is a candidate, so that a large room has several to choose from.
constexpr std::size_t sites_per_candidate = 8;

// A room that a person fits in, in metres; in a small model, in tenths of its size.
constexpr float least_room_width = 0.8f, least_room_height = 1.5f, least_room_clearance = 0.1f;

/// Open air looks much the same from everywhere, so it counts for this much of a closed room of the same area.
constexpr float open_air_importance = 0.05f;
/// That of a site that has 70% of its view covered.
constexpr float least_room_importance = 0.3f;
/// So that dark rooms get probes only after all lit ones.
constexpr float lit_over_dark = 100;

// Of box_agreement().
constexpr float unrelated_boxes = 0.02f;  ///< Below: a cupboard within a hall, even if it is in sight.
constexpr float same_room_boxes = 0.3f;   ///< Above: one room, even if a pillar is in the way.
constexpr float alike_boxes = 0.4f;       ///< Above: a second candidate would add nothing.

// The parts of a probe's service to a site. Parallax matters most, and sight breaks ties.
constexpr float service_in_sight = 0.15f, service_out_of_sight = 0.1f, service_of_same_box = 0.85f;
/// A probe is in the open once its clearance is this share of the room's least side, or of `wide_room` metres.
constexpr float open_clearance = 0.25f, wide_room = 4;
/// What is left of its service when it touches a surface.
constexpr float service_when_cramped = 0.5f;

/// What a probe loses for a site at the far corner of its box. It keeps a probe of open ground near the middle.
constexpr float loss_across_box = 0.2f;

/// A probe that adds less than this share of what it would give alone mostly repeats the others.
constexpr float least_new_share = 0.6f;
/// A probe must add at least one part in this many of an even share of the level.
constexpr std::uint32_t least_gain_parts = 16;

/// A place where something may stand and need reflections.
struct RoomSite {
    Vec3 position;
    RoomFit room;          ///< Seen from nearer its middle.
    float importance = 0;  ///< 0 inside a solid, and in the void behind a level's walls.
    bool is_lit = false;
};

/// Whether the room is more than a gap, such as that under a table or within a hollow wall.
bool is_roomy(const Geometry& geometry, const RoomFit& room) {
    const Vector3 size = to_eigen(room.box.size);
    const float unit = std::min(1.0f, geometry.bounds().diagonal().norm() / 10);
    return size.minCoeff() > least_room_width * unit && size.y() > least_room_height * unit &&
           room.clearance > least_room_clearance * unit;
}

RoomSite survey_site(const Tracer& tracer, const Scenery& scenery, const Vector3& point, bool trust_winding) {
    const Geometry& geometry = tracer.geometry();
    const Vector3 position = down_to_eye_height(scenery, point);
    const RoomFit first = fit_room(scenery, position, coarse_fit_rays);
    RoomSite site{to_vec3(position), first};
    if (trust_winding && !first.has_floor) return site;
    if (trust_winding && first.enclosure.is_backstage()) return site;
    site.room = recentre_room(scenery, first, coarse_fit_rays);
    if (!is_roomy(geometry, site.room)) return site;
    // Only the lack of light tells a hollow block, or the void between an inner and an outer shell, from a room.
    site.is_lit = paths_find_light(tracer, to_eigen(site.room.position));
    if (trust_winding && first.enclosure.is_behind_surfaces() && !site.is_lit) return site;
    // The fourth power, since a bare floor already covers half the view.
    const float squared_cover = first.enclosure.cover() * first.enclosure.cover();
    site.importance = open_air_importance + squared_cover * squared_cover;
    return site;
}

std::vector<RoomSite> survey_sites(const Tracer& tracer, const Scenery& scenery, std::uint32_t count,
                                   Scheduler& scheduler) {
    const std::vector<Vector3> points = scatter_near_surfaces(tracer.geometry(), count, scenery.backdrop());
    std::vector<RoomSite> sites;
    for (const bool trust_winding : {true, false}) {
        sites = map_items(scheduler, placement_stage, points.size(), 2,
                          [&](std::size_t i) { return survey_site(tracer, scenery, points[i], trust_winding); });
        std::erase_if(sites, [](const RoomSite& site) { return site.importance == 0; });
        if (!sites.empty()) break;
    }
    return sites;
}

/// Fits finely the room of every few sites, and of any site whose room is unlike all those.
std::vector<RoomFit> fit_candidates(const Scenery& scenery, const std::vector<RoomSite>& sites, Scheduler& scheduler) {
    std::vector<RoomFit> rooms;
    for (std::size_t i = 0; i < sites.size(); ++i) {
        const auto is_alike = [&](const RoomFit& room) {
            return box_agreement(room.box, sites[i].room.box) > alike_boxes;
        };
        if (i % sites_per_candidate == 0 || std::none_of(rooms.begin(), rooms.end(), is_alike))
            rooms.push_back(sites[i].room);
    }
    return map_items(scheduler, placement_stage, rooms.size(), 1, [&](std::size_t i) {
        const RoomFit start = fit_room(scenery, to_eigen(rooms[i].position), fine_fit_rays);
        const RoomFit fine = recentre_room(scenery, start, fine_fit_rays);
        return is_roomy(scenery.geometry(), fine) ? fine : rooms[i];
    });
}

/// How well a probe in `room` would do for a site, from 0 to 1. Being in sight, or having found much the same box,
/// shows that they share a room; and the closer the boxes, the truer the parallax.
float service(const Geometry& geometry, const RoomFit& room, const RoomSite& site) {
    const Vector3 position = to_eigen(site.position), offset = position - to_eigen(room.position);
    if (!room.box.contains(position)) return 0;
    const float agreement = box_agreement(room.box, site.room.box);
    if (agreement < unrelated_boxes) return 0;
    const bool is_seen =
        !(offset.norm() > 0) ||
        !geometry.occluded({to_eigen(room.position), offset.normalized(), offset.norm()}, Surfaces::solid);
    if (!is_seen && agreement < same_room_boxes) return 0;
    // A surface close by fills much of the picture, and the box cannot correct its parallax.
    const float openness = std::min(1.0f, room.clearance / open_clearance / std::min(room.box.least_side(), wide_room));
    // Squared, or a box over two rooms would do as well for both as their own boxes do for one.
    return ((is_seen ? service_in_sight : service_out_of_sight) + service_of_same_box * agreement * agreement) *
           (service_when_cramped + (1 - service_when_cramped) * openness) *
           (1 - loss_across_box * offset.norm() / length(room.box.size));
}

struct Served {
    std::uint32_t site = 0;
    float service = 0;
};

/// For each candidate, the sites that it serves.
std::vector<std::vector<Served>> find_served(const Geometry& geometry, const std::vector<RoomFit>& candidates,
                                             const std::vector<RoomSite>& sites, Scheduler& scheduler) {
    std::vector<std::vector<Served>> served(candidates.size());
    const auto run = [&](std::size_t candidate) {
        std::vector<Served> list;
        for (std::uint32_t site = 0; site < sites.size(); ++site) {
            const float value = service(geometry, candidates[candidate], sites[site]);
            if (value > 0) list.push_back({site, value});
        }
        return items_to_bytes(list);
    };
    const auto accept = [&](std::size_t candidate, std::span<const std::byte> result) {
        served[candidate] = bytes_to_items<Served>(result);
    };
    scheduler.run({placement_stage, candidates.size(), run, accept});
    return served;
}

/// The indices of the candidates to keep. Dark rooms come last. After `any_count`, only lit rooms get one.
std::vector<std::size_t> choose_cover(const std::vector<std::vector<Served>>& served,
                                      const std::vector<RoomSite>& sites, std::uint32_t max_count,
                                      std::uint32_t any_count) {
    float total = 0;
    for (const RoomSite& site : sites) total += site.importance;
    const float least_gain = total / (least_gain_parts * std::max(max_count, few_probes));
    std::vector<float> best_service(sites.size());
    std::vector<std::size_t> chosen;
    while (chosen.size() < max_count) {
        std::size_t best = 0;
        float best_rank = 0;
        for (std::size_t candidate = 0; candidate < served.size(); ++candidate) {
            float gain = 0, whole = 0, rank = 0;
            for (const auto& [site, value] : served[candidate]) {
                const float more = sites[site].importance * std::max(0.0f, value - best_service[site]);
                const bool is_lit_room = sites[site].is_lit && sites[site].importance > least_room_importance;
                gain += chosen.size() < any_count || is_lit_room ? more : 0;
                rank += sites[site].is_lit ? more : more / lit_over_dark;
                whole += sites[site].importance * value;
            }
            if (gain > least_new_share * whole && gain > least_gain && rank > best_rank)
                best = candidate, best_rank = rank;
        }
        if (best_rank == 0) break;
        chosen.push_back(best);
        for (const auto& [site, value] : served[best]) best_service[site] = std::max(best_service[site], value);
    }
    return chosen;
}

/// The most probes that a level gets by default. It gets fewer if it has fewer rooms.
std::uint32_t count_for_level(const Scenery& scenery, std::uint32_t resolution) {
    // Square metres, with the ceiling, of a small room.
    constexpr float area_per_probe = 20;
    // Larger cubemaps would fill gigabytes.
    constexpr std::uint32_t most_probes = 32, largest_resolution = 512;
    if (resolution > largest_resolution) return few_probes;
    const float area = StandingPlaces({scenery.geometry()}, scenery.bounds()).floor_area();
    return static_cast<std::uint32_t>(std::clamp<float>(area / area_per_probe, few_probes, most_probes));
}

/// A model by itself: it is small, has no room, and stands on no ground. Nothing would ever be there to reflect it.
bool is_lone_prop(const Scenery& scenery, std::span<const RoomSite> sites) {
    constexpr float largest_prop = 10;  // Metres.
    constexpr std::uint32_t rays = 256;
    const Bounds& bounds = scenery.bounds();
    const auto is_in_room = [](const RoomSite& site) { return site.importance > least_room_importance; };
    if (bounds.isEmpty() || bounds.sizes().maxCoeff() > largest_prop || std::ranges::any_of(sites, is_in_room))
        return false;
    std::uint32_t on_ground = 0;
    for (std::uint32_t i = 0; i < rays; ++i) {
        const Vector2 u = Sampler(0, i).next_2d();
        const Vector3 above = bounds.min() + bounds.sizes().cwiseProduct(Vector3(u.x(), 1, u.y())) + Vector3::UnitY();
        const auto hit = scenery.geometry().intersect({above, -Vector3::UnitY()}, Surfaces::solid);
        const float height = hit ? above.y() - hit->distance - bounds.min().y() : infinity;
        on_ground += height < bounds.sizes().maxCoeff() / 8 && is_level_surface(hit.value().normal) ? 1 : 0;
    }
    return on_ground < rays / 4;
}

/// Rounded to a thousandth of the room or finer, so that the printed numbers are short and are the ones that were
/// baked.
ReflectionPlacement rounded_placement(const RoomFit& room, std::uint32_t resolution) {
    const double per_metre = std::pow(10.0, std::ceil(2.5 - std::log10(room.box.least_side())));
    const auto rounded = [&](Vec3 v) {
        for (int axis = 0; axis < 3; ++axis)
            v[axis] = static_cast<float>(std::round(v[axis] * per_metre) / per_metre + 0.0);
        return v;
    };
    const TurnedBox turned{rounded(room.box.center), rounded(room.box.size),
                           yaw_in_degrees(std::round(room.box.yaw * (18000 / pi)) / 100)};
    const Vec3 half = room.box.size * 0.5f;
    if (room.box.yaw != 0) return {rounded(room.position), resolution, box_around(turned), turned};
    return {rounded(room.position), resolution, Box{rounded(room.box.center - half), rounded(room.box.center + half)}};
}

}  // namespace

std::vector<ReflectionPlacement> place_reflection_probes(const Tracer& tracer, const AutoReflections& settings,
                                                         Scheduler& scheduler, bool is_preview) {
    if (settings.max_count == 0) return {};
    const Geometry& geometry = tracer.geometry();
    const Scenery scenery(geometry);
    const std::uint32_t max_count = settings.max_count == AutoReflections::by_level
                                        ? count_for_level(scenery, settings.resolution)
                                        : settings.max_count;
    const std::vector<RoomSite> sites = survey_sites(
        tracer, scenery,
        (is_preview ? preview_sites_per_probe : sites_per_probe) * std::clamp(max_count, few_probes, many_probes),
        scheduler);
    if (is_lone_prop(scenery, sites)) return {};
    const std::vector<RoomFit> candidates = fit_candidates(scenery, sites, scheduler);

    std::vector<ReflectionPlacement> placements;
    for (const std::size_t i : choose_cover(find_served(geometry, candidates, sites, scheduler), sites, max_count,
                                            settings.max_count == AutoReflections::by_level ? few_probes : max_count)) {
        placements.push_back(rounded_placement(candidates[i], settings.resolution));
    }
    if (placements.empty()) {
        // There is nothing solid, and one probe holds the sky.
        const Bounds& bounds = scenery.bounds();
        Vector3 position = Vector3::Zero();
        if (!bounds.isEmpty()) position = {bounds.center().x(), bounds.max().y() + eye_height, bounds.center().z()};
        placements.push_back({to_vec3(position), settings.resolution});
    }
    return placements;
}

}  // namespace libprobe::bake
