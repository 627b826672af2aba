#pragma once

#include "edit/surface_change.hpp"
#include "lights/lighting.hpp"
#include "trace/lit_level.hpp"

namespace libprobe::bake {

/// The lights of two lists, by whether the other has them too.
struct LightDifference {
    LightDifference(std::span<const Light> before, std::span<const Light> after);

    std::vector<Light> removed, added, kept;
};

/// The light of one source before and after an edit, for paths that take the same random numbers in both. Such a pair
/// differs only if it meets what has changed, so its difference has far less noise than either (correlated sampling).
///
/// That needs each path to choose the same lamp in both. So the lights that the edit has left alone are one source,
/// with one light tree, and those that it has changed are another.
class LightChange {
public:
    /// An unknown one.
    LightChange() : is_unknown_(true) {}
    /// Keeps references to the geometry of `level`. `photons` is for each Tracer.
    LightChange(const SurfaceChange& level, const Lighting& was, const Lighting& now, MaterialModel materials,
                std::uint32_t photons = Tracer::usual_photons);

    [[nodiscard]] bool is_none() const { return tracers_.empty() && !is_unknown_; }
    /// The light from before cannot be traced.
    [[nodiscard]] bool is_unknown() const { return is_unknown_; }

    // These are for a change that is neither.

    /// Its sources add up to all the light.
    [[nodiscard]] LitLevel before() const;
    /// It leaves out the last source of before() if that cannot have changed.
    [[nodiscard]] LitLevel after() const;
    /// If no surface has changed, one path can serve both: the sources of before(), and then that of after().
    [[nodiscard]] std::optional<LitLevel> both() const;

private:
    bool is_unknown_ = false;
    std::vector<std::unique_ptr<Tracer>> tracers_;  ///< Before and after, of each source in turn.
};

}  // namespace libprobe::bake
