#pragma once

#include <optional>
#include <vector>

#include "libprobe/runtime/probe_set.hpp"
#include "view.hpp"

namespace libprobe::viewer {

/// A bake, with what the viewer shows about it besides its light.
class BakedLight {
public:
    /// No probes at all, and this ambient light.
    explicit BakedLight(const Color& ambient);
    explicit BakedLight(const runtime::ProbeSet& probes);

    /// Also packs a bake that holds floats, to know what that would cost.
    [[nodiscard]] static BakedLight with_errors(const runtime::ProbeSet& probes, unsigned threads);
    /// Takes its quantization error from the same bake in floats. False if those are other probes.
    bool learn_errors(const runtime::ProbeSet& floats, unsigned threads);

    [[nodiscard]] bool empty() const { return guarded_.volume_count() == 0; }
    [[nodiscard]] const runtime::ProbeSet& probes(bool leak_guard = true) const {
        return leak_guard ? guarded_ : unguarded_;
    }
    /// The radiance that an artist would choose for a level lit by one ambient colour.
    [[nodiscard]] const Color& ambient() const { return ambient_; }

    [[nodiscard]] bool contains(ProbeId id) const { return id.index < guarded_.volume(id.volume).probe_count; }
    [[nodiscard]] runtime::ProbeInfo probe(ProbeId id) const { return guarded_.probe(id.volume, id.index); }
    /// Nothing for one of the leak guard's extra probes.
    [[nodiscard]] std::optional<Vector3> lattice_point(ProbeId id) const;
    [[nodiscard]] bool knows_quantization_error() const { return encodings_.has_value(); }
    [[nodiscard]] std::optional<float> quantization_error(ProbeId id) const;

    /// The eight corners around a point, and any other probe that lights it.
    [[nodiscard]] std::vector<runtime::Influence> influences(const Vector3& point, bool leak_guard) const;

    /// The probes that `overlays` shows as spheres, and their radius in metres.
    [[nodiscard]] std::vector<std::size_t> shown(std::size_t volume, const Overlays& overlays) const;
    [[nodiscard]] float sphere_radius(ProbeId id, const Overlays& overlays) const;
    /// The first of those spheres along the ray.
    [[nodiscard]] std::optional<ProbeId> pick(Ray ray, const Overlays& overlays) const;

private:
    /// Metres.
    [[nodiscard]] float spacing_at(ProbeId id) const;

    struct Encodings {
        runtime::ProbeSet floats, packed;
    };

    runtime::ProbeSet guarded_, unguarded_;
    std::optional<Encodings> encodings_;
    Color ambient_;
};

}  // namespace libprobe::viewer
