#include "reflections/room_box.hpp"

#include <array>

#include "core/turned_box.hpp"

namespace libprobe::bake {
namespace {

/// A rectangle that has been cut by up to four lines.
struct FloorPlan {
    std::array<Vec3, 8> corners;
    std::size_t count = 0;

    /// The part where `sign` times the coordinate along `axis` is at most `limit`.
    [[nodiscard]] FloorPlan cut(int axis, float sign, float limit) const {
        FloorPlan kept;
        const auto keep = [&](const Vec3& corner) {
            if (kept.count < kept.corners.size()) kept.corners[kept.count++] = corner;
        };
        for (std::size_t i = 0; i < count; ++i) {
            const Vec3 &from = corners[i], &to = corners[(i + 1) % count];
            const float a = sign * from[axis] - limit, b = sign * to[axis] - limit;
            if (a <= 0) keep(from);
            if ((a <= 0) != (b <= 0)) keep(from + (to - from) * (a / (a - b)));
        }
        return kept;
    }

    [[nodiscard]] float area() const {
        float twice = 0;
        for (std::size_t i = 2; i < count; ++i) {
            const Vec3 u = corners[i - 1] - corners[0], v = corners[i] - corners[0];
            twice += u.x * v.z - u.z * v.x;
        }
        return std::abs(twice) / 2;
    }
};

}  // namespace

bool RoomBox::contains(const Vector3& point) const {
    const Vector3 own = to_eigen(unrotated(yaw_rotation(yaw), to_vec3(point) - center));
    return (2 * own.cwiseAbs().array() <= to_eigen(size).array()).all();
}

float box_agreement(const RoomBox& a, const RoomBox& b) {
    const float height = std::min(a.bottom() + a.size.y, b.bottom() + b.size.y) - std::max(a.bottom(), b.bottom());
    if (height <= 0 || 2 * length(b.center - a.center) > length(a.size) + length(b.size)) return 0;

    // The floor of b, in the frame of a.
    const Vec3 middle = unrotated(yaw_rotation(a.yaw), b.center - a.center);
    const Quaternion turn = yaw_rotation(b.yaw - a.yaw);
    const Vec3 x = rotated(turn, {b.size.x / 2, 0, 0}), z = rotated(turn, {0, 0, b.size.z / 2});
    FloorPlan plan{{middle - x - z, middle + x - z, middle + x + z, middle - x + z}, 4};
    for (const int axis : {0, 2}) plan = plan.cut(axis, -1, a.size[axis] / 2).cut(axis, 1, a.size[axis] / 2);
    const float shared = plan.area() * height;
    return shared > 0 ? shared / (a.volume() + b.volume() - shared) : 0;
}

}  // namespace libprobe::bake
