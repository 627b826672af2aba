#pragma once

// The handles of a shape, and what dragging one does to it.

#include "edit/items.hpp"

namespace libprobe::viewer {

struct Handle {
    enum class Kind {
        center,   ///< Moves it across the view.
        arrow,    ///< Moves it along one of the world's axes.
        face,     ///< Moves one face of a box.
        aim,      ///< Turns a light.
        turn,     ///< Turns a box about +Y.
        capture,  ///< Moves a reflection probe within its box.
    };

    Kind kind = Kind::center;
    Vector3 point = Vector3::Zero();
    Vector3 along = Vector3::Zero();  ///< For an arrow or a face, of unit length.
    int axis = 0;                     ///< Likewise.
};

/// Arrows have the same length on the screen wherever they are. A handle that would move along the line of sight is
/// left out.
[[nodiscard]] std::vector<Handle> handles_of(const Shape& shape, const Camera& camera);

/// The nearest within reach of `cursor`, a point on the screen.
[[nodiscard]] std::optional<Handle> handle_at(const Shape& shape, const Camera& camera, const Vector2& cursor,
                                              Size screen);

/// `shape` once its handle has been dragged from the ray `from` to the ray `to`.
[[nodiscard]] Shape dragged(Shape shape, const Handle& handle, const Ray& from, const Ray& to);

/// Infinite for a point behind the camera.
[[nodiscard]] float pixels_between(const Vector3& point, const Vector2& cursor, const Camera& camera, Size screen);

inline constexpr float reach_in_pixels = 10;

}  // namespace libprobe::viewer
