// A roof hides the sun too, and is meant to. So a node is blamed only if it is plainly no part of the building, or if
// the light gets to no place at all, by any number of bounces.

#include <map>

#include "diagnosis/examination.hpp"
#include "material/surface.hpp"
#include "math/sampling.hpp"
#include "space/survey.hpp"

namespace libprobe::bake {
namespace {

/// A sun, or else the upper half of the sky.
struct FarSource {
    std::string label;
    std::optional<Vector3> toward;

    [[nodiscard]] Vector3 direction(const Vector2& u) const {
        return toward ? *toward : Frame(Vector3::UnitY()).to_world(sample_cosine(u));
    }
};

struct LookOut {
    Vector3 position;
    std::optional<std::uint64_t> node;  ///< That it stands on.
};

struct Cover {
    std::uint32_t instance = 0;
    std::size_t hidden = 0, places = 0;
};

std::vector<FarSource> far_sources(const Examination& level) {
    if (level.plan.lighting.is_default_daylight) return {{level.light(0).label}};
    std::vector<FarSource> sources;
    constexpr std::size_t most_suns = 4;
    for (std::size_t i = 0; i < level.lights().size() && sources.size() < most_suns; ++i) {
        const Light& light = level.lights()[i];
        const Vector3 toward = -to_eigen(light.direction).stableNormalized();
        // The ground hides a sun that is low or has set, and rightly.
        if (light.type == LightType::directional && light.color * light.intensity != Rgb{} && toward.y() > 0.1f)
            sources.push_back({fmt::format("the sun ({})", level.light(i).label), toward});
    }
    const auto has_sky = [](const LightGroup& group) { return !is_black(group.sky); };
    if (!is_black(level.settings.sky) || std::ranges::any_of(level.plan.grouped.groups, has_sky))
        sources.push_back({"the sky"});
    return sources;
}

/// On the floors of each instance alike, so that a dome's size gives it no more say.
std::vector<LookOut> floor_look_outs(const Examination& level) {
    constexpr std::size_t places = 256;
    const std::vector<std::uint32_t> instances = spread_over(level.scene.instances.size(), places / 2);
    const float headroom = std::min(1.0f, level.geometry.bounds().sizes().maxCoeff() / 8);
    std::vector<LookOut> found;
    for (const std::uint32_t instance : instances) {
        const auto count = static_cast<std::uint32_t>(places / instances.size());
        for (const auto& point : level.scatter(instance, count, [](const Vector3& n) { return n.y() > 0.7f; })) {
            if (!level.blocker({point.position, Vector3::UnitY(), headroom}))
                found.push_back({point.position, level.node_number(instance)});
        }
    }
    return found;
}

std::vector<LookOut> volume_look_outs(const Examination& level) {
    constexpr std::uint32_t places = 64;
    std::vector<LookOut> found;
    for (std::uint32_t i = 0; i < places && !level.plan.is_fitted; ++i) {
        const auto& volumes = level.plan.volumes;
        const Vector3 point = point_within(to_eigen(volumes[i * volumes.size() / places].grid.bounds), i);
        if (const Survey survey(level.space, point); !survey.behind_scenery() && !survey.buried())
            found.push_back({point});
    }
    return found;
}

class CoverSearch {
public:
    CoverSearch(const Examination& level, const FarSource& source) : level_(level), source_(source) {}

    /// `blames_rooms`: whether it is a fault that the places are shut in an ordinary room.
    [[nodiscard]] std::optional<Cover> find(std::span<const LookOut> places, bool blames_rooms) const {
        std::map<std::uint64_t, Cover> covers;
        std::vector<LookOut> dark;
        std::vector<std::optional<std::uint64_t>> lit_nodes;
        for (std::uint32_t i = 0; i < places.size(); ++i) {
            if (const auto instance = outermost({places[i].position, source_.direction(Sampler(4, i).next_2d())})) {
                ++covers.try_emplace(level_.node_number(*instance), Cover{*instance}).first->second.hidden;
                dark.push_back(places[i]);
            } else {
                lit_nodes.push_back(places[i].node);
            }
        }
        if (covers.empty()) return std::nullopt;
        auto [node, cover] =
            *std::ranges::max_element(covers, {}, [](const auto& entry) { return entry.second.hidden; });
        // Its own top tells nothing.
        const std::size_t lit = lit_nodes.size() - std::ranges::count(lit_nodes, node);
        std::erase_if(dark, [this, own = node](const LookOut& place) {
            return place.node == own && !level_.blocker({place.position, Vector3::UnitY()});
        });
        cover.places = dark.size() + lit;
        cover.hidden = std::min(cover.hidden, dark.size());

        Bounds own, rest;
        for (std::uint32_t i = 0; i < level_.scene.instances.size(); ++i)
            (level_.node_number(i) == node ? own : rest).extend(level_.bounds_of(i));
        // Metres above all the rest: of a lid's underside, and of the top of what may be and what must be a dome.
        constexpr float clear_gap = 1, towering = 10, sky_high = 50;
        const float top_of_rest = rest.isEmpty() ? infinity : rest.max().y();
        const bool floats = own.min().y() > top_of_rest + clear_gap;
        const bool is_dome = own.max().y() > top_of_rest + sky_high && level_.spans_level(own);
        const bool is_backdrop = !rest.isEmpty() && level_.is_backdrop(cover.instance);
        if ((floats || is_dome || is_backdrop) && 2 * cover.hidden > cover.places) return cover;
        const bool towers = own.max().y() > top_of_rest + towering;
        if (lit > 0 || dark.empty() || !(blames_rooms || towers) || gets_in(dark)) return std::nullopt;
        cover.hidden = cover.places;
        return cover;
    }

private:
    /// The instance that light from afar meets first, on its way back along `ray`.
    [[nodiscard]] std::optional<std::uint32_t> outermost(const Ray& ray) const {
        const auto nearest = level_.blocker(ray);
        if (!nearest) return std::nullopt;
        const Bounds& bounds = level_.geometry.bounds();
        const float far = (ray.origin - bounds.center()).norm() + bounds.diagonal().norm();
        return level_.blocker({ray.origin + far * ray.direction, -ray.direction, far}).value_or(*nearest).id.instance;
    }

    /// Finds a patch of light of about a five-thousandth of the surfaces around.
    [[nodiscard]] bool gets_in(std::span<const LookOut> places) const {
        constexpr std::uint32_t walks = 4096, steps = 4;
        for (std::uint32_t walk = 0; walk < walks; ++walk) {
            Sampler sampler(5, walk);
            Ray ray{places[walk % places.size()].position,
                    Frame(Vector3::UnitY()).to_world(sample_cosine(sampler.next_2d()))};
            for (std::uint32_t step = 0; step < steps; ++step) {
                const auto hit = level_.blocker(ray);
                // An opening above the horizon may let in the light that the ground outside reflects.
                if (!hit && ray.direction.y() > 0) return true;
                if (!hit) break;
                const Surface surface = read_surface(level_.geometry, ray, *hit);
                const Vector3 toward = source_.direction(sampler.next_2d());
                if (toward.dot(surface.normal) > 0 && !level_.blocker({surface.above(), toward})) return true;
                ray = bounce_off(surface, sampler);
            }
        }
        return false;
    }

    const Examination& level_;
    const FarSource& source_;
};

}  // namespace

void warn_of_hidden_sky(const Examination& level, Report& report) {
    const std::vector<FarSource> sources = far_sources(level);
    if (sources.empty()) return;
    const std::vector<LookOut> floors = floor_look_outs(level), volumes = volume_look_outs(level);
    // An interior with lamps may well share its settings with levels that see the sky.
    const bool has_lamps = !level.space.lamps.empty() || level.space.has_emitters;
    std::map<std::uint64_t, std::pair<Cover, std::string>> findings;
    for (const FarSource& source : sources) {
        const CoverSearch search(level, source);
        auto cover = search.find(floors, source.toward || !has_lamps);
        if (!cover) cover = search.find(volumes, !has_lamps);
        if (!cover) continue;
        std::string& hidden = findings.try_emplace(level.node_number(cover->instance), *cover, "").first->second.second;
        hidden += (hidden.empty() ? "" : " and ") + source.label;
    }
    for (const auto& [node, finding] : findings) {
        const auto& [cover, hidden] = finding;
        const Culprit culprit = level.node(cover.instance);
        warn(report, "hidden-sky", culprit.subject,
             "{} hides {} from {} of {} places that were tried. If it is a dome or a lid, name it in exclude_nodes, or "
             "in no_shadow_nodes to keep its look. If it is a room, give it an opening or a lamp.",
             culprit.label, hidden, cover.hidden, cover.places);
    }
}

}  // namespace libprobe::bake
