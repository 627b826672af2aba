#include "baked_light.hpp"

#include <ranges>

#include "libprobe/bake/inspect.hpp"

namespace libprobe::viewer {
namespace {

/// The geometric mean of the probes' brightness, which a few sunlit ones do not sway, in their mean colour.
Color typical_radiance(const runtime::ProbeSet& probes) {
    constexpr std::size_t enough = 4096;
    Color colors = Color::Zero();
    double logs = 0, count = 0;
    for (std::size_t volume = 0; volume < probes.volume_count(); ++volume) {
        const std::size_t size = probes.volume(volume).probe_count;
        for (std::size_t i = 0; i < size; i += size / enough | 1) {
            const runtime::ProbeInfo probe = probes.probe(volume, i);
            const float brightness = luminance(probe.sh.c[0]);
            if (!probe.valid || !(brightness > 0)) continue;
            colors += to_eigen(probe.sh.c[0]) / brightness;
            logs += std::log(brightness);
            count += 1;
        }
    }
    return count > 0 ? Color(colors * static_cast<float>(sh_y0 * std::exp(logs / count) / count)) : colors;
}

}  // namespace

BakedLight::BakedLight(const Color& ambient) : guarded_(bake::no_light()), unguarded_(guarded_), ambient_(ambient) {}

BakedLight::BakedLight(const runtime::ProbeSet& probes)
    : guarded_(probes), unguarded_(bake::without_leak_data(probes.snapshot())), ambient_(typical_radiance(probes)) {}

BakedLight BakedLight::with_errors(const runtime::ProbeSet& probes, unsigned threads) {
    BakedLight light(probes);
    if (!probes.volume(0).packed) light.learn_errors(probes, threads);
    return light;
}

bool BakedLight::learn_errors(const runtime::ProbeSet& floats, unsigned threads) {
    for (std::size_t i = 0; i < std::max(floats.volume_count(), guarded_.volume_count()); ++i) {
        const runtime::VolumeInfo own = guarded_.volume(i), other = floats.volume(i);
        if (own.grid != other.grid || own.probe_count != other.probe_count) return false;
    }
    // Packing these floats, and not comparing with its own probes, leaves out any noise by which two bakes differ.
    encodings_ = {floats, runtime::ProbeSet(bake::packed(floats.snapshot(), threads))};
    return true;
}

std::optional<Vector3> BakedLight::lattice_point(ProbeId id) const {
    const runtime::VolumeInfo volume = guarded_.volume(id.volume);
    if (id.index < volume.grid.size()) return to_eigen(volume.grid.position(id.index));
    const auto bricks = std::views::iota(std::size_t{0}, volume.brick_count);
    const auto after = std::ranges::partition_point(
        bricks, [&](std::size_t i) { return guarded_.brick(id.volume, i).first_probe <= id.index; });
    if (after == bricks.begin()) return std::nullopt;
    const auto [grid, first] = guarded_.brick(id.volume, after[-1]);
    return id.index - first < grid.size() ? std::optional(to_eigen(grid.position(id.index - first))) : std::nullopt;
}

std::optional<float> BakedLight::quantization_error(ProbeId id) const {
    if (!encodings_ || !probe(id).valid) return std::nullopt;
    return probe_error(encodings_->packed.probe(id.volume, id.index).sh,
                       encodings_->floats.probe(id.volume, id.index).sh);
}

std::vector<runtime::Influence> BakedLight::influences(const Vector3& point, bool leak_guard) const {
    std::vector<runtime::Influence> all(probes(leak_guard).influences(to_vec3(point), {}));
    probes(leak_guard).influences(to_vec3(point), all);
    std::erase_if(all, [&](const runtime::Influence& influence) {
        return influence.weight == 0 && !lattice_point({influence.volume, influence.probe});
    });
    return all;
}

std::vector<std::size_t> BakedLight::shown(std::size_t volume, const Overlays& overlays) const {
    std::vector<std::size_t> indices;
    if (overlays.probes == ProbeColors::hidden) return indices;
    const runtime::VolumeInfo info = guarded_.volume(volume);
    const auto in_slice = [&](std::size_t index) {
        const int axis = overlays.slice_axis;
        const Vector3 point = lattice_point({volume, index}).value_or(to_eigen(probe({volume, index}).position));
        const float half = index >= info.first_brick_probe ? spacing_at({volume, index}) / 2
                           : info.grid.counts[axis] > 1    ? info.grid.spacing(axis) / 2
                                                           : bake::mean_spacing(info.grid);
        return point[axis] - half <= overlays.slice_at && overlays.slice_at < point[axis] + half;
    };
    for (std::size_t index = 0; index < info.probe_count; ++index) {
        if (overlays.slice_axis >= 0 && !in_slice(index)) continue;
        if (overlays.probes == ProbeColors::validity || probe({volume, index}).valid) indices.push_back(index);
    }
    return indices;
}

float BakedLight::spacing_at(ProbeId id) const {
    const runtime::VolumeInfo volume = guarded_.volume(id.volume);
    return id.index >= volume.first_brick_probe ? probe(id).brick_spacing : bake::mean_spacing(volume.grid);
}

float BakedLight::sphere_radius(ProbeId id, const Overlays& overlays) const {
    const float spacing = spacing_at(id);
    return overlays.probe_radius * (spacing > 0 ? spacing : 1);
}

std::optional<ProbeId> BakedLight::pick(Ray ray, const Overlays& overlays) const {
    std::optional<ProbeId> nearest;
    for (std::size_t volume = 0; volume < guarded_.volume_count(); ++volume) {
        for (const std::size_t index : shown(volume, overlays)) {
            const float radius = sphere_radius({volume, index}, overlays);
            const Vector3 offset = to_eigen(probe({volume, index}).position) - ray.origin;
            const float along = offset.dot(ray.direction);
            const float inside = radius * radius - (offset - along * ray.direction).squaredNorm();
            if (inside < 0 || along < 2 * radius || along - std::sqrt(inside) >= ray.length) continue;
            ray.length = along - std::sqrt(inside);
            nearest = {volume, index};
        }
    }
    return nearest;
}

}  // namespace libprobe::viewer
