#include "bricks/validation_probes.hpp"

#include "math/sampling.hpp"
#include "space/standing.hpp"
#include "space/survey.hpp"

namespace libprobe::bake {
namespace {

/// Metres above a floor. A little wider than where characters take their light.
constexpr float lowest_probe = 0.2f, highest_probe = 2;
/// In units of the space: how far from a wall or a lamp.
constexpr float nearest_step = 0.25f, farthest_step = 1.25f;
/// In units of the space. A narrower gap holds nothing that needs light.
constexpr float least_free_chord = 0.6f;
constexpr std::uint32_t tries_per_probe = 4;

float enclosure_of(const Survey& survey) {
    const auto hits =
        std::ranges::count_if(survey.sights(), [](const auto& sight) { return sight.distance < infinity; });
    return std::max(0.0f, 2 * static_cast<float>(hits) / Survey::ray_count - 1);
}

class ValidationPlacer {
public:
    ValidationPlacer(const Space& space, const Bounds& box, std::uint64_t seed)
        : space_(space),
          box_(box),
          below_(box),
          seed_(seed),
          room_(std::max(box.sizes().cwiseMax(0.1f * space.unit).prod(), 1e-30f)) {
        below_.min().y() -= highest_probe;
        below_.max().y() -= lowest_probe * space.unit;
        const Vector3 margin = Vector3::Constant(std::min(farthest_step * space.unit, box.sizes().maxCoeff()) / 2);
        near_ = {box.min() - margin, box.max() + margin};
    }

    /// Holds the triangles that it needs to be told of.
    [[nodiscard]] Bounds reach() const { return below_.merged(near_); }

    void add(const std::array<Vector3, 3>& corners, const Bounds& bounds, const Vector3& normal, bool emits) {
        const Bounds& region = is_level_surface(normal) ? below_ : near_;
        if (region.intersects(bounds)) (is_level_surface(normal) ? floors_ : walls_).add(corners, normal, region);
        if (emits && near_.intersects(bounds)) emitters_.add(corners, normal, near_);
    }

    std::vector<ValidationProbe> place() && {
        for (Facets* facets : {&floors_, &walls_, &emitters_}) facets->finish();
        // Light changes little over a floor with nothing on it.
        add_over_floors(count_for(floors_.appeal() / 4, 3, walls_.appeal() > 0 ? 12 : 3));
        add_beside(walls_, count_for(walls_.appeal() / 8, 2, 24));
        add_beside(emitters_, count_for(emitters_.appeal(), 2, 2));
        add_near_lamps();
        add_toward_baked_lamps();
        scatter(probes_.empty() ? 2 : 1, [&](Sampler& sampler) { return Proposal{point_in(box_, sampler), room_}; });
        if (is_bare_rim()) std::erase_if(probes_, [](const ValidationProbe& probe) { return probe.enclosure == 0; });
        return std::move(probes_);
    }

private:
    struct Proposal {
        std::optional<Vector3> point;
        float volume = 0;  ///< That such points fill, in cubic metres.
    };

    /// Whether a wide ground ends here with nothing on it. The light does change there, as the void comes into view,
    /// but that is the back of the scenery, and it goes on for kilometres.
    [[nodiscard]] bool is_bare_rim() const {
        constexpr float least_size = 7, lamp_reach = 16;  // Metres.
        if (box_.sizes().maxCoeff() < least_size || walls_.appeal() > 0 || emitters_.appeal() > 0) return false;
        const auto is_near = [&](const Vec3& lamp) { return box_.exteriorDistance(to_eigen(lamp)) < lamp_reach; };
        if (std::ranges::any_of(space_.lamps, is_near)) return false;
        const Vector3 margin = box_.sizes() / 2;
        const Bounds around(box_.min() - margin, box_.max() + margin);
        return std::ranges::any_of(std::array{2, 3, 6, 7}, [&](int upper_corner) {
            const Vector3 from = around.corner(static_cast<Bounds::CornerType>(upper_corner));
            return !space_.geometry.occluded({from, -Vector3::UnitY()}, Surfaces::solid);
        });
    }

    static Vector3 point_in(const Bounds& box, Sampler& sampler) {
        const float x = sampler.next_1d();
        const Vector2 yz = sampler.next_2d();
        return box.min() + Vector3(x, yz[0], yz[1]).cwiseProduct(box.sizes());
    }

    static std::uint32_t count_for(float wanted, float least, float most) {
        return wanted > 0 ? static_cast<std::uint32_t>(std::clamp(wanted, least, most)) : 0;
    }

    template <class Propose>
    void scatter(std::uint32_t count, const Propose& propose) {
        seed_ = mix_seed(seed_, 0);
        const std::size_t first = probes_.size();
        std::uint32_t tries = 0;
        while (tries < tries_per_probe * count && probes_.size() < first + count) {
            Sampler sampler(seed_, tries++);
            const Proposal proposal = propose(sampler);
            if (proposal.point && box_.contains(*proposal.point)) add_if_free(*proposal.point, proposal.volume);
        }
        for (ValidationProbe& probe : std::span(probes_).subspan(first)) probe.volume /= static_cast<float>(tries);
    }

    void add_if_free(const Vector3& point, float volume) {
        const Survey survey(space_, point);
        if (survey.chord(0.5f) < least_free_chord * space_.unit || !survey.is_free()) return;
        probes_.push_back({to_vec3(point), std::min(volume, room_), enclosure_of(survey),
                           space_.geometry.occluded({point, -Vector3::UnitY(), highest_probe}, Surfaces::solid)});
    }

    void add_over_floors(std::uint32_t count) {
        scatter(count, [&](Sampler& sampler) -> Proposal {
            const float choice = sampler.next_1d();
            const Facets::Draw floor = floors_.draw(choice, sampler.next_2d());
            const float low = std::max(lowest_probe * space_.unit, box_.min().y() - floor.point.y());
            const float high = std::min(highest_probe, box_.max().y() - floor.point.y());
            const float height = std::lerp(low, high, sampler.next_1d());
            return {step_from(space_.geometry, floor.point, Vector3::UnitY(), height),
                    floor.area * std::max(high - low, 0.1f * space_.unit)};
        });
    }

    /// Mostly the point at standing height below `point`, if the box has one.
    Vector3 lowered(const Vector3& point, Sampler& sampler) const {
        const float height = std::lerp(lowest_standing, highest_standing, sampler.next_1d());
        const auto standing = sampler.next_1d() < 0.75f ? above_floor(space_.geometry, point, height) : std::nullopt;
        return standing && box_.contains(*standing) ? *standing : point;
    }

    [[nodiscard]] float step_length(Sampler& sampler) const {
        return space_.unit * std::lerp(nearest_step, farthest_step, sampler.next_1d());
    }

    /// Winding is a hint and no more, so one in four goes behind its surface.
    void add_beside(const Facets& facets, std::uint32_t count) {
        scatter(count, [&](Sampler& sampler) -> Proposal {
            const float choice = sampler.next_1d();
            const Facets::Draw surface = facets.draw(choice, sampler.next_2d());
            const Vector3 away = surface.normal * (sampler.next_1d() < 0.75f ? 1 : -1);
            const auto point = step_from(space_.geometry, surface.point, away, step_length(sampler));
            return {point ? std::optional(lowered(*point, sampler)) : point, surface.area * space_.unit};
        });
    }

    void add_near_lamps() {
        constexpr float lit_volume = 8;  // Around a lamp, in cubic units.
        std::vector<Vec3> lamps;
        std::ranges::copy_if(space_.lamps, std::back_inserter(lamps),
                             [&](const Vec3& lamp) { return near_.contains(to_eigen(lamp)); });
        const auto count = static_cast<float>(lamps.size());
        scatter(count_for(4 * count, 4, 12), [&](Sampler& sampler) -> Proposal {
            const Vector3 lamp = to_eigen(lamps[static_cast<std::size_t>(double{sampler.next_1d()} * count)]);
            const Vector3 away = sample_sphere(sampler.next_2d());
            const auto point = step_from(space_.geometry, lamp, away, 1.5f * step_length(sampler));
            return {point ? std::optional(lowered(*point, sampler)) : point,
                    count * lit_volume * std::pow(space_.unit, 3.0f)};
        });
    }

    /// Direct light changes fastest on the side of the box that faces its lamp.
    void add_toward_baked_lamps() {
        const float size = box_.sizes().maxCoeff();
        std::vector<Vector3> lamps;
        for (const Vec3& lamp : space_.baked_lamps) {
            if (box_.exteriorDistance(to_eigen(lamp)) < size) lamps.push_back(to_eigen(lamp));
        }
        const auto count = static_cast<float>(lamps.size());
        scatter(count_for(count, 3, 8), [&](Sampler& sampler) -> Proposal {
            const Vector3& lamp = lamps[static_cast<std::size_t>(double{sampler.next_1d()} * count)];
            const Vector3 reach = Vector3::Constant(box_.exteriorDistance(lamp) + size / 4);
            const Bounds side = box_.intersection({lamp - reach, lamp + reach});
            return {lowered(point_in(side, sampler), sampler), std::max(side.volume(), room_ / 64)};
        });
    }

    const Space& space_;
    Bounds box_, below_, near_;
    std::uint64_t seed_;
    float room_;  ///< The volume of the box, which may be flat.
    Facets floors_, walls_, emitters_;
    std::vector<ValidationProbe> probes_;
};

}  // namespace

bool lights_a_floor(const Space& space, const Vector3& point, float cell) {
    const std::array<Vector3, 5> offsets{{{0, 0, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}};
    return std::ranges::any_of(offsets, [&](const Vector3& offset) {
        const Vector3 from = point + offset * (cell / 2);
        return space.geometry.occluded({from, -Vector3::UnitY(), highest_standing + 0.75f * cell}, Surfaces::solid) &&
               !space.blocked(point, from);
    });
}

ValidationProbe standing_probe(const Space& space, const Vector3& point) {
    return {.position = to_vec3(point), .volume = 1, .enclosure = enclosure_of(Survey(space, point)), .is_standing = 1};
}

std::vector<ValidationProbe> place_validation_probes(const Space& space, std::span<const Bounds> boxes,
                                                     std::uint64_t seed) {
    std::vector<ValidationPlacer> placers;
    Bounds reach;
    for (const Bounds& box : boxes)
        reach.extend(placers.emplace_back(space, box, mix_seed(seed, placers.size())).reach());
    if (boxes.empty()) return {};
    space.geometry.for_each_triangle(reach, Surfaces::solid, [&](TriangleId id) {
        const auto corners = space.geometry.corners(id);
        const Bounds bounds = Bounds(corners[0]).extend(corners[1]).extend(corners[2]);
        const Vector3 normal = area_vector(space.geometry, id.instance, corners).stableNormalized();
        const bool emits = space.geometry.material(id.instance).emission != Rgb{};
        for (ValidationPlacer& placer : placers) placer.add(corners, bounds, normal, emits);
    });
    std::vector<ValidationProbe> probes;
    for (ValidationPlacer& placer : placers) std::ranges::copy(std::move(placer).place(), std::back_inserter(probes));
    return probes;
}

}  // namespace libprobe::bake
