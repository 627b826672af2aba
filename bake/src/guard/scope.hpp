#pragma once

#include <span>

#include "core/lattice.hpp"
#include "trace/geometry.hpp"

namespace libprobe::bake {

/// What every step of the guard needs to know about one grid.
struct GuardScope {
    /// `lamps` are the positions of the point and spot lights. They tell a closed room from the inside of a solid.
    /// Keeps references to them and to `level`.
    GuardScope(const Geometry& level, const Grid& probes, std::span<const Vec3> lamp_positions)
        : geometry(level),
          grid(probes),
          lamps(lamp_positions),
          cell(grid.spacing(0), grid.spacing(1), grid.spacing(2)),
          unit(cell.maxCoeff() > 0 ? std::min(1.0f, cell.maxCoeff()) : 1) {}

    const Geometry& geometry;
    Grid grid;
    std::span<const Vec3> lamps;
    Vector3 cell;  ///< Metres; 0 along an axis with one probe.
    /// The guard's distances are multiples of this: a metre, or the spacing of a finer grid.
    float unit;

    /// Whether a solid surface lies between two points.
    [[nodiscard]] bool blocked(const Vector3& from, const Vector3& to) const {
        const float length = (to - from).norm();
        return length > 0 && geometry.occluded({from, (to - from) / length, length}, Surfaces::solid);
    }

    /// Far enough from a surface at `point` for the next ray not to meet it again.
    [[nodiscard]] float surface_gap(const Vector3& point) const {
        return 1e-3f * unit + 0x1p-21f * point.cwiseAbs().maxCoeff();
    }
};

}  // namespace libprobe::bake
