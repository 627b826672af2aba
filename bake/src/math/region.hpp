#pragma once

#include <vector>

#include "math/linear_algebra.hpp"

namespace libprobe::bake {

[[nodiscard]] inline Bounds grown(const Bounds& box, float margin) {
    return {box.min() - Vector3::Constant(margin), box.max() + Vector3::Constant(margin)};
}

/// A part of space, as some boxes.
class Region {
public:
    Region() = default;
    explicit Region(const Bounds& box) { add(box); }

    void add(const Bounds& box) {
        if (box.isEmpty()) return;
        boxes_.push_back(box);
        bounds_.extend(box);
    }
    void add(const Region& other) {
        for (const Bounds& box : other.boxes_) add(box);
    }

    [[nodiscard]] bool empty() const { return boxes_.empty(); }
    [[nodiscard]] const std::vector<Bounds>& boxes() const { return boxes_; }
    [[nodiscard]] const Bounds& bounds() const { return bounds_; }

    [[nodiscard]] bool intersects(const Bounds& box) const {
        return bounds_.intersects(box) &&
               std::ranges::any_of(boxes_, [&](const Bounds& own) { return own.intersects(box); });
    }
    /// Within `margin` along each axis.
    [[nodiscard]] bool is_near(const Vector3& point, float margin = 0) const {
        return intersects(grown(Bounds(point), margin));
    }

    static void transfer(auto& archive, auto& self) {
        std::vector<Box> boxes(self.boxes_.size());
        std::ranges::transform(self.boxes_, boxes.begin(), to_box);
        archive(boxes);
        if constexpr (std::remove_reference_t<decltype(archive)>::is_reading) {
            for (const Box& box : boxes) self.add(to_eigen(box));
        }
    }

private:
    std::vector<Bounds> boxes_;
    Bounds bounds_;
};

}  // namespace libprobe::bake
