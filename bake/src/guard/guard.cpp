#include "guard/guard.hpp"

namespace libprobe::bake {

ProbeLayout lattice_layout(const Grid& grid) {
    ProbeLayout layout{.grid = grid, .sites = std::vector<Site>(grid.size())};
    for (std::size_t i = 0; i < grid.size(); ++i) layout.sites[i].position = grid.position(i);
    return layout;
}

ProbeLayout lay_out_probes(const Geometry&, const Grid& grid, std::span<const Vec3>, Scheduler&) {
    return lattice_layout(grid);
}

}  // namespace libprobe::bake
