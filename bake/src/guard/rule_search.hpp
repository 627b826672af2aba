#pragma once

// Separates the samples that a probe should light from the others with a decision list (Rivest, "Learning Decision
// Lists", 1987) of half-spaces: the first that holds a point decides it. A doorway is "below the floor: no; before the
// wall: yes; left of the door: no; right of it: no; else yes".

#include "guard/neighbourhood.hpp"

namespace libprobe::bake {

struct CandidatePlane {
    Vector3 point, normal;
    int penalty = 0;  ///< For using it, in the samples' weights.

    [[nodiscard]] float distance(const Vector3& p) const { return normal.dot(p - point); }
};

struct Rule {
    CandidatePlane plane;  ///< Its normal points to the side that may be lit.
    /// true: points in front are lit, and the later rules decide the others. false: points behind are not.
    bool lights = false;
};

inline constexpr std::size_t max_rules = 4;

/// The last rule decides both its sides. No rules light everything.
[[nodiscard]] std::vector<Rule> search_rules(std::span<const ReachSample> samples,
                                             std::span<const CandidatePlane> planes);

[[nodiscard]] bool rules_light(std::span<const Rule> rules, const Vector3& point);

}  // namespace libprobe::bake
