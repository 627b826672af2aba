#pragma once

// Where to trace the probes of a grid, and which of them may light each point.

#include <memory>
#include <span>
#include <vector>

#include "core/leak_data.hpp"
#include "schedule/scheduler.hpp"
#include "trace/geometry.hpp"

namespace libprobe::bake {

enum class SiteKind : std::uint8_t {
    traced,
    buried,  ///< Inside a solid, where no query goes. It is filled from its neighbours.
    unlit,   ///< In a sealed space that holds no light. It is black without tracing.
};

struct Site {
    Vec3 position;
    SiteKind kind = SiteKind::traced;
};

struct ProbeLayout {
    Grid grid;
    std::vector<Site> sites;               ///< The grid's probes, then the extra probes of `leak`.
    std::shared_ptr<const LeakData> leak;  ///< Null if no geometry comes near a probe.
};

/// Every probe on its lattice point, and no leak data.
[[nodiscard]] ProbeLayout lattice_layout(const Grid& grid);

/// `lamps` are the positions of the point and spot lights. They tell a closed room from the inside of a solid.
[[nodiscard]] ProbeLayout lay_out_probes(const Geometry& geometry, const Grid& grid, std::span<const Vec3> lamps,
                                         Scheduler& scheduler);

}  // namespace libprobe::bake
