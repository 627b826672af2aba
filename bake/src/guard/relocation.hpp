#pragma once

// Moves a probe off a surface, out of a solid or away from a lamp, by up to two thirds of a cell.

#include <optional>

#include "core/leak_data.hpp"
#include "guard/scope.hpp"
#include "space/survey.hpp"

namespace libprobe::bake {

struct ProbePlace {
    Displacement displacement;
    bool buried = false;
    float back_faces = 0;  ///< See Survey.
};

/// The lattice point if it is free and clear of surfaces, else the nearest such place found, else buried.
[[nodiscard]] ProbePlace place_probe(const GuardScope& scope, std::uint32_t probe);

/// `place`, or another if it is in the glare of a small source (glare.hpp) and one is found that is not.
[[nodiscard]] ProbePlace clear_of_glare(const GuardScope& scope, const ProbePlace& place);

/// A place at `point`, or a little farther from the surfaces around it, as a displacement of `probe`. Empty where it
/// is too tight for one, or more than `max_cells` from the lattice point. It may be buried.
[[nodiscard]] std::optional<ProbePlace> settle_probe(const GuardScope& scope, std::uint32_t probe, const Vector3& point,
                                                     float max_cells);

}  // namespace libprobe::bake
