#include "lightmaps/plane_fit.hpp"

#include "core/inlining.hpp"

namespace libprobe::bake {

LIBPROBE_FLATTEN void PlaneFit::fit(const TexelNeighbours& around, const Vector2& axis, const Eigen::Array2f& radii,
                                    float slope_prior) {
    using Lanes = TexelNeighbours::Lanes;
    const TexelNeighbours::Values &x = around.x, &y = around.y;
    // Not by their variance, which would favour the texels that have missed light, and not by their samples, of which
    // dim ones get more.
    const Vector2 along = axis / radii[0], across = Vector2(-axis.y(), axis.x()) / radii[1];
    for (std::size_t k = 0; k < around.chunks; ++k) {
        weights[k] = (around.likeness[k] - (x[k] * along.x() + y[k] * along.y()).square() -
                      (x[k] * across.x() + y[k] * across.y()).square())
                         .max(0);
    }
    const float total = around.sum([&](std::size_t k) { return weights[k]; });
    const auto average = [&](const auto& term) {
        return around.sum([&](std::size_t k) -> Lanes { return weights[k] * term(k); }) / total;
    };
    const Vector2 centre(average([&](std::size_t k) { return x[k]; }), average([&](std::size_t k) { return y[k]; }));
    const float xy = average([&](std::size_t k) { return x[k] * y[k]; }) - centre.x() * centre.y();
    Eigen::Matrix2f spread;
    spread << average([&](std::size_t k) { return x[k].square(); }) - centre.x() * centre.x() + slope_prior, xy, xy,
        average([&](std::size_t k) { return y[k].square(); }) - centre.y() * centre.y() + slope_prior;
    const Eigen::Matrix2f inverse = spread.inverse();

    Color level;
    std::array<Vector2, 3> gradients;
    for (int c = 0; c < 3; ++c) {
        const TexelNeighbours::Values& light = around.light[c];
        level[c] = average([&](std::size_t k) { return light[k]; });
        gradients[c] = inverse * (Vector2(average([&](std::size_t k) { return light[k] * x[k]; }),
                                          average([&](std::size_t k) { return light[k] * y[k]; })) -
                                  level[c] * centre);
    }
    mean = around.own + level;
    const float per_light = mean.sum() > 0 ? 1 / mean.sum() : 0;
    slope = (gradients[0] + gradients[1] + gradients[2]) * per_light;

    // The plane's value at the texel is the mean, and a tilt from the neighbours' centre to there.
    const Vector2 lean = -(inverse * centre);
    Lanes missed = Lanes::Zero(), noise = missed, tilt_noise = missed, squared_shares = missed;
    std::array<Lanes, 3> moments{missed, missed, missed};
    for (std::size_t k = 0; k < around.chunks; ++k) {
        const Lanes share = weights[k] / total, dx = x[k] - centre.x(), dy = y[k] - centre.y();
        Lanes rests = Lanes::Zero();
        for (int c = 0; c < 3; ++c) {
            const Lanes rest = around.light[c][k] - level[c] - gradients[c].x() * dx - gradients[c].y() * dy;
            missed += share * rest.square(), rests += share * rest;
        }
        moments[0] += rests * x[k].square(), moments[1] += rests * x[k] * y[k], moments[2] += rests * y[k].square();
        shares[k] = share * (dx * lean.x() + dy * lean.y());
        noise += share * around.variance[k];
        tilt_noise += shares[k].square() * around.variance[k];
        squared_shares += share.square();
    }
    curvature << moments[0].sum(), moments[1].sum(), moments[1].sum(), moments[2].sum();
    curvature *= per_light;

    // At the rim of its texels, a plane is far noisier than their mean, and one stray bright ray tips it below 0. So
    // the tilt counts only as far as it is more than noise.
    float tilt = 0;
    for (const Vector2& gradient : gradients) tilt += gradient.dot(centre) * gradient.dot(centre);
    const float kept = tilt > 1.5f * tilt_noise.sum() ? 1 - 1.5f * tilt_noise.sum() / tilt : 0;
    for (std::size_t k = 0; k < around.chunks; ++k) shares[k] = weights[k] / total + kept * shares[k];
    // With what chance alone could make of it among so many neighbours.
    const float most_noise = noise.sum() * (1 + 3 * std::sqrt(squared_shares.sum()));
    detail = missed.sum() > most_noise ? 1 - most_noise / missed.sum() : 0;
}

LIBPROBE_FLATTEN FitDifference difference(const TexelNeighbours& around, const PlaneFit& a, const PlaneFit& b) {
    using Lanes = TexelNeighbours::Lanes;
    FitDifference found{0, around.sum([&](std::size_t k) -> Lanes {
                            return (a.shares[k] - b.shares[k]).square() * around.variance[k];
                        })};
    for (const TexelNeighbours::Values& light : around.light) {
        const float change = around.sum([&](std::size_t k) -> Lanes { return (a.shares[k] - b.shares[k]) * light[k]; });
        found.squared += change * change;
    }
    return found;
}

}  // namespace libprobe::bake
