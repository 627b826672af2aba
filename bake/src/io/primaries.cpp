#include "io/primaries.hpp"

#include <Eigen/LU>

#include "io/fail.hpp"
#include "math/linear_algebra.hpp"

namespace libprobe::bake {
namespace {

constexpr Primaries rec709_primaries{0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329};
constexpr Primaries xyz_primaries{1, 0, 0, 1, 0, 0, 1.0 / 3, 1.0 / 3};

/// Files round them to three or four digits.
bool are_alike(const Primaries& a, const Primaries& b) {
    return std::ranges::equal(a, b, [](double x, double y) { return std::abs(x - y) < 5e-4; });
}

/// Each primary's XYZ, at the strength that makes the three add up to the white of luminance 1.
Eigen::Matrix3d xyz_from_rgb(const Primaries& primaries) {
    const auto xyz = [&](std::size_t i) {
        const double x = primaries[2 * i], y = primaries[2 * i + 1];
        return Eigen::Vector3d(x, y, 1 - x - y);
    };
    Eigen::Matrix3d axes;
    axes << xyz(0), xyz(1), xyz(2);
    return axes * (axes.inverse() * xyz(3) / xyz(3).y()).asDiagonal();
}

/// Scales the three cone responses of the Bradford transform, so that one white becomes the other.
Eigen::Matrix3d white_adaptation(const Eigen::Vector3d& from, const Eigen::Vector3d& to) {
    Eigen::Matrix3d cones;
    cones << 0.8951, 0.2664, -0.1614, -0.7502, 1.7135, 0.0367, 0.0389, -0.0685, 1.0296;
    return cones.inverse() * (cones * to).cwiseQuotient(cones * from).asDiagonal() * cones;
}

}  // namespace

void convert_to_rec709(std::span<Rgb> texels, const Primaries& primaries) {
    if (are_alike(primaries, rec709_primaries)) return;
    const Eigen::Matrix3d source = xyz_from_rgb(primaries), target = xyz_from_rgb(rec709_primaries);
    Eigen::Matrix3d conversion = target.inverse();
    if (!are_alike(primaries, xyz_primaries))
        conversion *= white_adaptation(source.rowwise().sum(), target.rowwise().sum()) * source;
    if (!(conversion.array().abs() < 1e3).all())
        fail("has chromaticities that span no colour space. Save it in linear Rec. 709.");
    const Eigen::Matrix3f matrix = conversion.cast<float>();
    for (Rgb& texel : texels) texel = to_rgb((matrix * to_eigen(texel).matrix()).array());
}

}  // namespace libprobe::bake
