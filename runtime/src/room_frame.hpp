#pragma once

#include "core/reflection_probe.hpp"
#include "core/turned_box.hpp"

namespace libprobe::runtime {

/// The frame in which a reflection probe's room is axis-aligned. That is the world's, unless the room is turned.
class RoomFrame {
public:
    explicit RoomFrame(const ReflectionProbe& probe)
        : box(probe.turned_box ? Box{probe.turned_box->size * -0.5f, probe.turned_box->size * 0.5f}
                               : probe.box.value_or(Box{})),
          turned_(probe.turned_box ? &*probe.turned_box : nullptr) {}

    [[nodiscard]] Vec3 point(const Vec3& world) const { return turned_ ? in_box_frame(*turned_, world) : world; }
    [[nodiscard]] Vec3 direction(const Vec3& world) const {
        return turned_ ? unrotated(turned_->rotation, world) : world;
    }
    [[nodiscard]] Vec3 world_direction(const Vec3& own) const {
        return turned_ ? rotated(turned_->rotation, own) : own;
    }

    Box box;

private:
    const TurnedBox* turned_;
};

}  // namespace libprobe::runtime
