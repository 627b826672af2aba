#pragma once

#include <optional>

#include "level.hpp"
#include "libprobe/bake/verification.hpp"

namespace libprobe::viewer {

/// A warning, or one of the worst places of a verification.
struct Fault {
    std::string heading;  ///< Of the list that it is in.
    std::string text;
    std::optional<Bounds> place;
    std::optional<bake::Warning> warning;
};

/// The warnings that `settings` do not silence, and then the worst places.
[[nodiscard]] std::vector<Fault> list_faults(std::span<const bake::Warning> warnings,
                                             const std::optional<bake::Verified>& verified, const bake::Scene& scene,
                                             const bake::Settings& settings);

/// A view of `place` with as little in the way as can be, from near the side that `camera` is on.
[[nodiscard]] Camera looking_at(const Bounds& place, const Level& level, const View& view);

}  // namespace libprobe::viewer
