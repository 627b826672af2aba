#pragma once

// Where to trace the probes of a grid, and which of them may light each point. docs/leaks.md explains the method.

#include <memory>
#include <span>
#include <vector>

#include "core/volume_layout.hpp"
#include "guard/scope.hpp"
#include "schedule/stages.hpp"

namespace libprobe::bake {

enum class SiteKind : std::uint8_t {
    traced,
    buried,  ///< Inside a solid, where no query goes. It is filled from its neighbours.
    unlit,   ///< In a sealed space that holds no light. It is valid, and black without tracing.
};

struct Site {
    Vec3 position;
    SiteKind kind = SiteKind::traced;
    std::uint32_t probe = 0;  ///< The lattice probe that it is, or that it stands in for.
};

/// A layout, with what the baker knows of each place. It has no leak data if no geometry comes near a probe.
struct ProbeLayout : VolumeLayout {
    std::vector<Site> sites;  ///< The grid's probes, then the extra probes of `leak`.
};

/// Every probe on its lattice point, and no leak data.
[[nodiscard]] ProbeLayout lattice_layout(const Grid& grid);

struct GuardedProbe {
    Reach reach = Reach::everywhere();
    std::array<std::int8_t, 3> steps{};  ///< Of its Displacement.
    SiteKind kind = SiteKind::traced;
    std::uint32_t clipped_cells = 0;
};

struct GuardedExtras {
    std::uint32_t count = 0;
    std::array<GuardedProbe, LeakData::max_extras_per_probe> probes;
};

/// A probe's guard depends on what is within a cell of it, and its extra probes on the guards of its neighbours.
inline constexpr float guard_cells = 2;

/// For each probe of a grid.
struct GridGuards {
    std::vector<GuardedProbe> lattice;
    std::vector<GuardedExtras> extras;
};

/// The four steps below, for a whole grid. It leaves what the first two found in `guards`, if that is not null.
[[nodiscard]] ProbeLayout lay_out_probes(const Space& space, const Grid& grid, Scheduler& scheduler,
                                         GridGuards* guards = nullptr);

/// The first two, for some of the grid's `probes`.
void guard_probes(const Space& space, const Grid& grid, std::span<const std::uint32_t> probes, GridGuards& guards,
                  Scheduler& scheduler);

/// The place and reach of one lattice probe. They depend on the geometry within a cell of it, and on whether the
/// spaces there are sealed.
[[nodiscard]] GuardedProbe guard_probe(const GuardScope& scope, std::uint32_t probe);

/// The extra probes for free space within half a cell of `probe` that no corner reaches. `lattice` has guard_probe()
/// of every probe, of which this reads the 27 nearest.
[[nodiscard]] GuardedExtras find_extra_probes(const GuardScope& scope, std::span<const GuardedProbe> lattice,
                                              std::uint32_t probe);

/// Casts no rays, and only pauses.
[[nodiscard]] Stages assemble_layout(GuardScope scope, std::span<const GuardedProbe> lattice,
                                     std::span<const GuardedExtras> extras, ProbeLayout& layout);

/// Marks the sites of each large sealed space in which a long search finds no light. It only saves paths, and depends
/// on the whole of each space, so a baker whose doors open does without it.
void mark_unlit_sites(const GuardScope& scope, ProbeLayout& layout, Scheduler& scheduler);

}  // namespace libprobe::bake
