#pragma once

#include <array>

#include "math/linear_algebra.hpp"

namespace libprobe::bake {

/// Sends a probe's first rays where earlier ones were noisiest. It changes only between rounds.
class DirectionGuide {
public:
    DirectionGuide();

    struct Choice {
        Vector3 direction;
        float weight;  ///< The uniform density over the density of this direction.
        std::uint32_t cell;
    };
    [[nodiscard]] Choice choose(const Vector2& u) const;

    void record(const Choice& choice, float radiance);
    void adapt();

private:
    /// Cells along the edge of the equal-area square.
    static constexpr int side = 16;

    struct Moments {
        double count = 0, sum = 0, squared_sum = 0;
    };

    void set_weights(const std::array<float, side * side>& weights);

    std::array<Moments, side * side> moments_{};
    std::array<float, side> row_cdf_{};
    std::array<float, side * side> column_cdfs_{};
};

}  // namespace libprobe::bake
