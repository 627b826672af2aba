#include "faults.hpp"

#include <fmt/core.h>

#include <charconv>

namespace libprobe::viewer {
namespace {

/// The first "[x, y, z]".
std::optional<Vector3> point_in(std::string_view text) {
    const char* const end = text.data() + text.size();
    for (std::size_t open = text.find('['); open != text.npos; open = text.find('[', open + 1)) {
        Vector3 point;
        const char* at = text.data() + open + 1;
        for (int axis = 0; axis < 3; ++axis) {
            const auto [next, error] = std::from_chars(at, end, point[axis]);
            if (error != std::errc() || !std::string_view(next, end).starts_with(axis < 2 ? ", " : "]")) break;
            if (axis == 2) return point;
            at = next + 2;
        }
    }
    return std::nullopt;
}

Bounds node_bounds(const bake::Scene& scene, const std::string& subject) {
    Bounds all;
    for (const bake::Instance& instance : scene.instances) {
        const bool is_numbered = instance.origin && subject == fmt::format("nodes[{}]", instance.origin->node);
        if (instance.name != subject && !is_numbered) continue;
        const Affine to_world = to_eigen(instance.transform);
        for (const Vec3& position : scene.meshes[instance.mesh].positions) all.extend(to_world * to_eigen(position));
    }
    return all;
}

std::optional<Bounds> place_of(const bake::Warning& warning, const bake::Scene& scene, const bake::Settings& settings) {
    if (warning.subject.empty()) return std::nullopt;
    if (warning.code == "stray-volume" || warning.code == "black-bake") {
        const std::vector<bake::VolumePlacement>& volumes = settings.volumes.empty() ? scene.volumes : settings.volumes;
        for (std::size_t i = 0; i < volumes.size(); ++i) {
            if (warning.subject == volumes[i].name || warning.subject.ends_with(fmt::format("volumes[{}]", i)))
                return to_eigen(volumes[i].bounds);
        }
    }
    if (const std::optional<Vector3> point = point_in(warning.message)) return Bounds(*point);
    const Bounds node = node_bounds(scene, warning.subject);
    return node.isEmpty() ? std::nullopt : std::optional(node);
}

void add_places(const std::string& heading, std::span<const bake::Discrepancy> places, std::vector<Fault>& faults) {
    for (const auto& [at, error, true_lux, baked_lux] : places) {
        faults.push_back({heading,
                          fmt::format("{:.0f}% at {:.1f}, {:.1f}, {:.1f}: {:.3g} lux for {:.3g}", 100 * error, at.x,
                                      at.y, at.z, baked_lux, true_lux),
                          Bounds(to_eigen(at))});
    }
}

void add_worst(const char* where, const bake::Verification& found, std::vector<Fault>& faults) {
    add_places(fmt::format("{}: {:.1f}% off at the median of {} points, and {:.1f}% at the 90th percentile. The worst:",
                           where, 100 * found.median, found.points, 100 * found.p90),
               found.worst, faults);
}

}  // namespace

std::vector<Fault> list_faults(std::span<const bake::Warning> warnings, const std::optional<bake::Verified>& verified,
                               const bake::Scene& scene, const bake::Settings& settings) {
    std::vector<Fault> faults;
    for (const bake::Warning& warning : warnings) {
        if (is_silenced(warning, settings.silence)) continue;
        faults.push_back({"Warnings", fmt::format("{} [{}]", warning.message, warning.code),
                          place_of(warning, scene, settings), warning});
    }
    if (!verified) return faults;
    add_worst("At standing height", verified->standing, faults);
    add_worst("Anywhere", verified->as_baked, faults);
    if (const auto& lightmaps = verified->lightmaps) {
        for (const auto& [kind, found] :
             {std::pair("Leaks in the lightmaps", &lightmaps->leaks), {"Black lines", &lightmaps->black_lines}})
            add_places(fmt::format("{}: at {} points. The worst:", kind, found->count), found->worst, faults);
        add_worst("Lightmaps", lightmaps->open, faults);
        add_worst("Lightmaps beside creases", lightmaps->creases, faults);
    }
    return faults;
}

Camera looking_at(const Bounds& place, const Level& level, const View& view) {
    constexpr int headings = 16;
    const float scale = view.character.scale, radius = place.diagonal().norm() / 2;
    const float wanted = std::max(3 * scale, 1.1f * radius / std::sin(view.camera.vertical_fov / 2));
    Camera best = view.camera;
    float best_score = 0;
    // A lamp may be shut in its bulb, and then the view must start outside that.
    for (const float skipped : {radius, radius + 0.3f * scale}) {
        for (int i = 0; i < 3 * headings; ++i) {
            constexpr std::array pitches{-15 * degree, 15 * degree, -45 * degree};
            Camera camera = view.camera;
            camera.yaw += 2 * pi * (i % headings) / headings;
            camera.pitch = pitches[i / headings];
            const Vector3 back = -camera.forward();
            const float free = level.world.free_distance({place.center() + skipped * back, back});
            camera.orbit_radius = std::min(wanted, skipped + 0.85f * free);
            camera.eye = place.center() + camera.orbit_radius * back;
            const float score = (camera.orbit_radius - skipped) * (4 + camera.forward().dot(view.camera.forward())) /
                                (1 + 0.1f * std::abs(camera.pitch - pitches[0]));
            if (score > best_score) best = camera, best_score = score;
        }
        if (best_score > 0 && best.orbit_radius > radius + scale / 2) break;
    }
    return best;
}

}  // namespace libprobe::viewer
