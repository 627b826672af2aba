#pragma once

#include "guard/guard.hpp"
#include "receiver/kept_probes.hpp"

namespace libprobe::bake {

/// The grid of one volume in an incremental bake.
struct KeptGrid {
    ProbeLayout layout;
    std::vector<ProbeName> names;  ///< For each of its sites.
    Region grown;                  ///< What the volume has gained since the last bake.
    Region unsettled;              ///< That, and whatever else a leak guard nearby must be fitted to again.
};

/// For each volume. It guards only the probes near the edit, unless that has opened a space which was sealed. All of
/// that space has been taken for a solid, and so the bake starts afresh.
[[nodiscard]] std::vector<KeptGrid> lay_out_grids(const BakeContext& bake);

}  // namespace libprobe::bake
