// Automatic placement is a set cover. Points are scattered through the free space, and each fits a box to the room
// around it. Some of them stand as candidates, which serve the points that they share a room with. The candidate that
// serves the most is taken, again and again, until what is left is not worth a probe.

#include "reflections/reflections.hpp"
#include "reflections/room_fit.hpp"
#include "reflections/stages.hpp"
#include "trace/sampling.hpp"

namespace libprobe::bake {
namespace {

constexpr const char* placement_stage = "placing reflections";
constexpr int coarse_fit_rays = 128, fine_fit_rays = 1024;

/// A place where something may stand and need reflections.
struct RoomSite {
    Vec3 position;
    RoomFit room;          ///< Seen from nearer its middle.
    float importance = 0;  ///< 0 inside a solid, and in the void behind a level's walls.
    bool is_lit = false;
};

/// Volume of the intersection over volume of the union.
float box_agreement(const Box& a, const Box& b) {
    const Bounds shared = to_eigen(a).intersection(to_eigen(b));
    if (shared.isEmpty()) return 0;
    return shared.volume() / (to_eigen(a).volume() + to_eigen(b).volume() - shared.volume());
}

/// Whether the room is more than a gap, such as that under a table or within a hollow wall.
bool is_roomy(const Geometry& geometry, const RoomFit& room) {
    const Vector3 size = to_eigen(room.box).sizes();
    const float unit = std::min(1.0f, geometry.bounds().diagonal().norm() / 10);
    return size.minCoeff() > 0.8f * unit && size.y() > 1.5f * unit && room.clearance > 0.1f * unit;
}

/// Modellers leave sealed voids between an inner and an outer shell, and only the lack of light tells them from rooms.
bool finds_light(const Tracer& tracer, const Vec3& position) {
    for (std::uint32_t path = 0; path < 128; ++path) {
        Sampler sampler(2, path);
        const CameraSample sample =
            tracer.trace_camera_ray({to_eigen(position), sample_sphere(sampler.next_2d())}, sampler);
        if ((sample.emitted + sample.direct + sample.indirect).maxCoeff() > 0) return true;
    }
    return false;
}

RoomSite survey_site(const Tracer& tracer, const Vector3& position, bool trust_winding) {
    const Geometry& geometry = tracer.geometry();
    const RoomFit first = fit_room(geometry, position, coarse_fit_rays);
    RoomSite site{to_vec3(position), first};
    if (trust_winding && !first.has_floor) return site;
    const bool is_behind = trust_winding && first.back_faces > 0.4f;
    if (is_behind && (first.hidden_faces > 0.4f || first.enclosure < 0.7f)) return site;
    site.room = recentre_room(geometry, first, coarse_fit_rays);
    if (!is_roomy(geometry, site.room)) return site;
    // Double-sided back faces all around are a room whose walls were never flipped if it is lit, or else a hollow
    // block.
    site.is_lit = finds_light(tracer, site.room.position);
    if (is_behind && !site.is_lit) return site;
    // Open air looks much the same from everywhere, so it counts for less than a room of the same area.
    const float enclosure = first.enclosure * first.enclosure;
    site.importance = 0.05f + enclosure * enclosure;
    return site;
}

std::vector<RoomSite> survey_sites(const Tracer& tracer, std::uint32_t count, Scheduler& scheduler) {
    const std::vector<Vector3> points = scatter_in_free_space(tracer.geometry(), count);
    std::vector<RoomSite> sites;
    for (const bool trust_winding : {true, false}) {
        sites = map_items(scheduler, placement_stage, points.size(), 2,
                          [&](std::size_t i) { return survey_site(tracer, points[i], trust_winding); });
        std::erase_if(sites, [](const RoomSite& site) { return site.importance == 0; });
        if (!sites.empty()) break;
    }
    return sites;
}

/// Fits finely the room of every few sites, and of any site whose room is unlike all those.
std::vector<RoomFit> fit_candidates(const Geometry& geometry, const std::vector<RoomSite>& sites,
                                    Scheduler& scheduler) {
    std::vector<RoomFit> rooms;
    for (std::size_t i = 0; i < sites.size(); ++i) {
        const auto is_alike = [&](const RoomFit& room) { return box_agreement(room.box, sites[i].room.box) > 0.4f; };
        if (i % 8 == 0 || std::none_of(rooms.begin(), rooms.end(), is_alike)) rooms.push_back(sites[i].room);
    }
    return map_items(scheduler, placement_stage, rooms.size(), 1, [&](std::size_t i) {
        const RoomFit start = fit_room(geometry, to_eigen(rooms[i].position), fine_fit_rays);
        const RoomFit fine = recentre_room(geometry, start, fine_fit_rays);
        return is_roomy(geometry, fine) ? fine : rooms[i];
    });
}

/// How well a probe in `room` would do for a site, from 0 to 1. Being in sight, or having found much the same box,
/// shows that they share a room; and the closer the boxes, the truer the parallax.
float service(const Geometry& geometry, const RoomFit& room, const RoomSite& site) {
    const Vector3 position = to_eigen(site.position), offset = position - to_eigen(room.position);
    if (!to_eigen(room.box).contains(position)) return 0;
    const float agreement = box_agreement(room.box, site.room.box);
    if (agreement < 0.02f) return 0;
    const bool is_seen =
        !(offset.norm() > 0) ||
        !geometry.occluded({to_eigen(room.position), offset.normalized(), offset.norm()}, Surfaces::solid);
    if (!is_seen && agreement < 0.3f) return 0;
    // A surface close by fills much of the picture, and the box cannot correct its parallax.
    const float openness = std::min(1.0f, 4 * room.clearance / std::min(to_eigen(room.box).sizes().minCoeff(), 4.0f));
    return ((is_seen ? 0.3f : 0.2f) + 0.7f * agreement) * (0.5f + 0.5f * openness);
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

/// The indices of the candidates to keep. Dark rooms come last.
std::vector<std::size_t> choose_cover(const std::vector<std::vector<Served>>& served,
                                      const std::vector<RoomSite>& sites, std::uint32_t max_count) {
    float total = 0;
    for (const RoomSite& site : sites) total += site.importance;
    const float least_gain = total / (16 * std::max(max_count, 8u));
    std::vector<float> best_service(sites.size());
    std::vector<std::size_t> chosen;
    while (chosen.size() < max_count) {
        std::size_t best = 0;
        float best_rank = 0;
        for (std::size_t candidate = 0; candidate < served.size(); ++candidate) {
            float gain = 0, whole = 0, rank = 0;
            for (const auto& [site, value] : served[candidate]) {
                const float more = sites[site].importance * std::max(0.0f, value - best_service[site]);
                gain += more;
                rank += sites[site].is_lit ? more : more / 100;
                whole += sites[site].importance * value;
            }
            // One that mostly repeats the others is not a new room.
            if (gain > 0.6f * whole && gain > least_gain && rank > best_rank) best = candidate, best_rank = rank;
        }
        if (best_rank == 0) break;
        chosen.push_back(best);
        for (const auto& [site, value] : served[best]) best_service[site] = std::max(best_service[site], value);
    }
    return chosen;
}

/// Rounded to a thousandth of the room or finer, so that the printed numbers are short and are the ones that were
/// baked.
ReflectionPlacement rounded_placement(const RoomFit& room, std::uint32_t resolution) {
    const double per_metre = std::pow(10.0, std::ceil(2.5 - std::log10(to_eigen(room.box).sizes().minCoeff())));
    const auto rounded = [&](Vec3 v) {
        for (int axis = 0; axis < 3; ++axis)
            v[axis] = static_cast<float>(std::round(v[axis] * per_metre) / per_metre + 0.0);
        return v;
    };
    return {rounded(room.position), resolution, Box{rounded(room.box.min), rounded(room.box.max)}};
}

}  // namespace

std::vector<ReflectionPlacement> place_reflection_probes(const Tracer& tracer, const AutoReflections& settings,
                                                         Scheduler& scheduler) {
    if (settings.max_count == 0) return {};
    const Geometry& geometry = tracer.geometry();
    const std::vector<RoomSite> sites = survey_sites(tracer, 192 * std::clamp(settings.max_count, 8u, 64u), scheduler);
    const std::vector<RoomFit> candidates = fit_candidates(geometry, sites, scheduler);

    std::vector<ReflectionPlacement> placements;
    for (const std::size_t i :
         choose_cover(find_served(geometry, candidates, sites, scheduler), sites, settings.max_count)) {
        placements.push_back(rounded_placement(candidates[i], settings.resolution));
    }
    if (placements.empty()) {
        // There is nothing solid, and one probe holds the sky.
        const Bounds& bounds = geometry.bounds();
        Vector3 position = Vector3::Zero();
        if (!bounds.isEmpty()) position = {bounds.center().x(), bounds.max().y() + eye_height, bounds.center().z()};
        placements.push_back({to_vec3(position), settings.resolution});
    }
    return placements;
}

}  // namespace libprobe::bake
