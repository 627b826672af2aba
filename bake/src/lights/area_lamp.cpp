#include "lights/area_lamp.hpp"

#include "math/sampling.hpp"

namespace libprobe::bake {
namespace {

struct RectanglePoint {
    Eigen::Vector2d point;
    double solid_angle;
};

/// Uniform over the solid angle of the rectangle from `low` to `high`, in a plane that is `depth` from the origin
/// (Urena, Fajardo and King, "An Area-Preserving Parametrization for Spherical Rectangles", 2013).
RectanglePoint sample_rectangle(const Eigen::Vector2d& low, const Eigen::Vector2d& high, double depth,
                                const Vector2& u) {
    const auto sine = [&](double along) { return along / std::sqrt(along * along + depth * depth); };
    // The planes through the origin and each edge lean by these, and two that meet make a corner's inner angle.
    const double left = sine(low.x()), right = sine(high.x()), bottom = sine(low.y()), top = sine(high.y());
    const double at_left = std::acos(left * top) + std::acos(-left * bottom);
    const double solid_angle = std::acos(right * bottom) + std::acos(-right * top) + at_left - 2 * std::numbers::pi;
    // The x at which the part to its left has that share of the solid angle.
    const double angle = u.x() * solid_angle - at_left;
    const double f = -(top + std::cos(angle) * bottom) / std::sin(angle);
    const double lean = std::clamp(std::copysign(1 / std::sqrt(f * f + bottom * bottom), f), -1 + 1e-15, 1 - 1e-15);
    const double x = std::clamp(lean * depth / std::sqrt(1 - lean * lean), low.x(), high.x());

    const double reach = std::sqrt(x * x + depth * depth);
    const auto rise = [&](double y) { return y / std::sqrt(y * y + reach * reach); };
    const double height = std::lerp(rise(low.y()), rise(high.y()), double{u.y()});
    return {{x, std::clamp(height * reach / std::sqrt(std::max(1e-30, 1 - height * height)), low.y(), high.y())},
            solid_angle};
}

}  // namespace

AreaLamp::AreaLamp(const Light& light) : light_(light), half_(light.size[0] / 2, light.size[1] / 2) {
    const LampFrame frame = lamp_frame(light);
    right_ = to_eigen(frame.right), up_ = to_eigen(frame.up), forward_ = to_eigen(frame.forward);
    rounding_ = 1e-5f + 0x1p-20f * (to_eigen(light.position).cwiseAbs().maxCoeff() + half_.sum());
}

float AreaLamp::area() const {
    return half_.prod() * (light_.shape == AreaShape::disc ? pi : 4);
}

Bounds AreaLamp::bounds() const {
    const Vector3 reach = right_.cwiseAbs() * half_.x() + up_.cwiseAbs() * half_.y();
    return {to_eigen(light_.position) - reach, to_eigen(light_.position) + reach};
}

Vector2 AreaLamp::place(const Vector2& u) const {
    return light_.shape == AreaShape::disc ? sample_disc(u) : Vector2(2 * u.array() - 1);
}

Vector3 AreaLamp::point(const Vector2& u) const {
    const Vector2 at = place(u).cwiseProduct(half_);
    return to_eigen(light_.position) + right_ * at.x() + up_ * at.y() + forward_ * (10 * rounding_);
}

/// Points that are uniform over its area have weights with no bound next to it. So within a diagonal of its middle,
/// they are uniform over the solid angle of its rectangle, and a disc leaves out those in the corners.
LightSample AreaLamp::sample(const Vector3& position, const Vector2& u) const {
    const Vector3 offset = position - to_eigen(light_.position);
    const Vector2 foot(offset.dot(right_), offset.dot(up_));
    const float depth = offset.dot(forward_);
    if (!(depth > rounding_)) return {};

    Vector2 aside = place(u).cwiseProduct(half_) - foot;
    float solid_angle = area() * depth / std::pow(aside.squaredNorm() + depth * depth, 1.5f);
    if (offset.squaredNorm() < 4 * half_.squaredNorm()) {
        const RectanglePoint found =
            sample_rectangle((-half_ - foot).cast<double>(), (half_ - foot).cast<double>(), depth, u);
        aside = found.point.cast<float>(), solid_angle = static_cast<float>(found.solid_angle);
        if (light_.shape == AreaShape::disc && (aside + foot).cwiseQuotient(half_).squaredNorm() > 1) return {};
    }
    const Vector3 way = right_ * aside.x() + up_ * aside.y() - forward_ * depth;
    const float distance = way.norm();
    if (!(solid_angle > 0 && distance > 0)) return {};
    // The shadow ray stops short of the lamp's plane, in which a wall may lie.
    return {way / distance, distance * (1 - 1e-5f - rounding_ / depth), Color::Constant(solid_angle)};
}

}  // namespace libprobe::bake
