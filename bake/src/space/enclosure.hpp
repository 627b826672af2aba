#pragma once

#include "geometry/geometry.hpp"

namespace libprobe::bake {

/// What surrounds a point, as shares of the surfaces that its rays meet. Survey's are shares of all rays, and it
/// settles a doubt by a search for light; this leaves the doubt to the caller.
class Enclosure {
public:
    void add(const Geometry& geometry, const Vector3& direction, const std::optional<Hit>& hit) {
        ++rays_;
        if (!hit) return;
        const bool is_back = hit->normal.dot(direction) > 0;
        ++hits_;
        back_faces_ += is_back ? 1 : 0;
        culled_faces_ += is_back && !geometry.material(hit->id.instance).double_sided ? 1 : 0;
    }

    /// The share of rays that met a surface.
    [[nodiscard]] float cover() const { return hits_ / rays_; }

    /// Among back faces. If they are double-sided and all around, that is a hollow block, or else a room whose walls
    /// were never flipped.
    [[nodiscard]] bool is_behind_surfaces() const { return back_faces_ / std::max(hits_, 1.0f) > suspect_share; }

    /// Behind surfaces that make no room: an engine would cull them, or they are open to the void.
    [[nodiscard]] bool is_backstage() const {
        return is_behind_surfaces() && (culled_faces_ / std::max(hits_, 1.0f) > suspect_share || cover() < room_cover);
    }

private:
    /// Furniture shows a free point up to about a quarter back faces.
    static constexpr float suspect_share = 0.4f;
    /// The outside of a wall covers half the view, and a room with windows much more.
    static constexpr float room_cover = 0.7f;

    float rays_ = 0, hits_ = 0, back_faces_ = 0, culled_faces_ = 0;
};

}  // namespace libprobe::bake
