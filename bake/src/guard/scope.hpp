#pragma once

#include "core/lattice.hpp"
#include "space/burial.hpp"

namespace libprobe::bake {

inline constexpr const char* guard_stage = "guarding";

/// What every step of the guard needs to know about one grid.
struct GuardScope : Space {
    GuardScope(const Space& space, const Grid& probes, BurialMemory* memory = nullptr)
        : Space(space.at_scale_of(probes)),
          grid(probes),
          cell(grid.spacing(0), grid.spacing(1), grid.spacing(2)),
          burials(memory) {}

    /// As Survey::buried(). A survey in the cells of a probe beside this one may answer.
    [[nodiscard]] bool is_buried(const Vector3& point) const {
        return burials != nullptr ? burials->is_buried(point, 2 * cell.norm()) : Survey(*this, point).buried();
    }

    [[nodiscard]] bool is_buried(const Survey& survey) const {
        return survey.is_suspect() &&
               (burials != nullptr ? burials->is_buried(survey, 2 * cell.norm()) : survey.buried());
    }

    Grid grid;
    Vector3 cell;           ///< Metres; 0 along an axis with one probe.
    BurialMemory* burials;  ///< Of one task. It may be null.
};

}  // namespace libprobe::bake
