#include "guiding/direction_guide.hpp"

#include <array>
#include <bit>

#include "math/sampling.hpp"

namespace libprobe::bake {
namespace {

constexpr int curve_levels = 12;

struct CurvePiece {
    std::uint8_t x, y, orientation;
};

/// Four levels of a Hilbert curve, for each orientation: bit 0 swaps the axes, and bit 1 reverses both.
constexpr auto curve_pieces = [] {
    std::array<std::array<CurvePiece, 256>, 4> pieces{};
    for (unsigned start = 0; start < 4; ++start) {
        for (unsigned digits = 0; digits < 256; ++digits) {
            unsigned x = 0, y = 0, orientation = start;
            for (int shift = 6; shift >= 0; shift -= 2) {
                const unsigned digit = digits >> shift & 3, reverse = orientation >> 1;
                const unsigned a = (digit >> 1) ^ reverse, b = ((digit ^ digit >> 1) & 1) ^ reverse;
                x = 2 * x + (orientation & 1 ? b : a);
                y = 2 * y + (orientation & 1 ? a : b);
                orientation ^= digit == 0 ? 1 : digit == 3 ? 3 : 0;
            }
            pieces[start][digits] = {static_cast<std::uint8_t>(x), static_cast<std::uint8_t>(y),
                                     static_cast<std::uint8_t>(orientation)};
        }
    }
    return pieces;
}();

/// The column and row of step `t` of the curve, in a square of 2^curve_levels.
std::array<std::uint32_t, 2> curve_point(std::uint32_t t) {
    const CurvePiece high = curve_pieces[0][t >> 16], middle = curve_pieces[high.orientation][t >> 8 & 255],
                     low = curve_pieces[middle.orientation][t & 255];
    return {high.x * 256U + middle.x * 16U + low.x, high.y * 256U + middle.y * 16U + low.y};
}

/// Beyond an edge, the octahedral square goes on as its mirror image about the middle of that edge.
int wrapped_bin(int x, int y, int side) {
    if (x < 0 || x >= side) x = std::clamp(x, 0, side - 1), y = side - 1 - y;
    if (y < 0 || y >= side) y = std::clamp(y, 0, side - 1), x = side - 1 - x;
    return y * side + x;
}

constexpr int coarsest_guide = 5, finest_guide = 7;

std::size_t level_start(int level) {
    return ((std::size_t{1} << 2 * level) - 1) / 3;
}

/// The bins of a guide of one level.
struct GuideBins {
    std::vector<std::uint16_t> along_curve;
    Eigen::ArrayX3f directions;  ///< Of their middles, row by row.

    explicit GuideBins(int level) : directions(1 << 2 * level, 3) {
        const int shift = curve_levels - level;
        for (std::uint32_t i = 0; i < directions.rows(); ++i) {
            const auto [x, y] = curve_point(i << 2 * shift);
            along_curve.push_back(static_cast<std::uint16_t>((y >> shift << level) + (x >> shift)));
            const Vector2 corner(x >> shift, y >> shift);
            directions.row(along_curve.back()) = sample_sphere((corner.array() + 0.5f) / (1 << level));
        }
    }
};

const GuideBins& guide_bins(int level) {
    static const std::array all{GuideBins(coarsest_guide), GuideBins(coarsest_guide + 1), GuideBins(finest_guide)};
    return all[level - coarsest_guide];
}

}  // namespace

Vector2 hilbert_point(double t, std::uint64_t hash) {
    constexpr std::uint32_t steps = 1 << 2 * curve_levels;
    const auto [x, y] = curve_point(std::min(static_cast<std::uint32_t>(t * steps), steps - 1));
    const auto jittered = [](std::uint32_t at, std::uint64_t bits) {
        return (static_cast<float>(at << 10 | (bits & 1023)) + 0.5f) / (1 << (curve_levels + 10));
    };
    return {jittered(x, hash), jittered(y, hash >> 10)};
}

/// Each is kept with a chance that follows its standard deviation, as the rays that it draws will.
void thin_out(std::vector<GuideSample>& samples, std::size_t count, float u) {
    if (samples.size() <= count) return;
    double total = 0;
    for (const GuideSample& sample : samples) total += std::sqrt(sample.variance);
    const auto scale = static_cast<float>(static_cast<double>(count) / total);
    std::size_t kept = 0;
    for (GuideSample sample : samples) {
        const float chance = std::min(1.0f, std::sqrt(sample.variance) * scale);
        u += chance;
        if (!(u >= 1)) continue;
        u -= 1;
        sample.variance /= chance;
        sample.width /= std::sqrt(std::sqrt(chance));
        samples[kept++] = sample;
    }
    samples.resize(kept);
}

void DirectionGuide::train(const GuideView& view, std::span<const Lesson> lessons) {
    // Relative variances. Textures and the smaller steps in the light leave about the first in any direction. What no
    // ray has found yet is taken as a share of what they have.
    constexpr float usual_variance = 0.1f, unseen_share = 0.03f;
    float total = 0;
    for (const auto& [samples, weight] : lessons) {
        for (const GuideSample& sample : samples) total += weight * sample.variance;
    }
    level_ = 0;
    if (!(total > usual_variance && total < infinity)) return;

    // Building a guide then takes under a tenth of the time of its rays.
    level_ = view.rays < 192 ? coarsest_guide : view.rays < 2048 ? coarsest_guide + 1 : finest_guide;
    pyramid_.assign(level_start(level_ + 1), 0);
    for (const auto& [samples, weight] : lessons) {
        for (const GuideSample& sample : samples) splat(view, sample, weight / total);
    }
    accumulate(view, usual_variance / total + unseen_share);
}

/// Over 3 x 3 bins of the level that fits the sample's width, or the parallax between the sites if that is more.
void DirectionGuide::splat(const GuideView& view, const GuideSample& sample, float weight) {
    const Vector3 offset = to_eigen(sample.point) - view.centre;
    const float distance = offset.norm();
    if (!std::isnormal(distance)) return;
    // A bin of level n is sqrt(4 pi) / 2^n radians wide, so this many to the radian make one about as wide as the
    // sample.
    constexpr float bins_per_radian = 5;
    const float bins_across = bins_per_radian * distance / std::max(sample.width, 0.4f * view.extent);
    const int level =
        std::bit_width(static_cast<unsigned>(bins_across < (1 << level_) ? std::max(4.0f, bins_across) : 1 << level_)) -
        1;
    const int side = 1 << level;
    const Vector2 at = sphere_to_square(offset / distance) * static_cast<float>(side);
    const int x = std::clamp(static_cast<int>(at.x()), 0, side - 1),
              y = std::clamp(static_cast<int>(at.y()), 0, side - 1);
    const bool is_inside = x > 0 && y > 0 && x < side - 1 && y < side - 1;
    float* bins = &pyramid_[level_start(level)];
    weight *= sample.variance * static_cast<float>(side * side) / 16;
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
            bins[is_inside ? (y + dy) * side + x + dx : wrapped_bin(x + dx, y + dy, side)] +=
                weight * static_cast<float>((2 - dx * dx) * (2 - dy * dy));
        }
    }
}

void DirectionGuide::accumulate(const GuideView& view, float floor) {
    pyramid_[0] = floor;
    for (int level = 1; level <= level_; ++level) {
        const Eigen::Index half = 1 << (level - 1);
        for (Eigen::Index y = 0; y < 2 * half; ++y) {
            const float* coarse = &pyramid_[level_start(level - 1) + y / 2 * half];
            float* fine = &pyramid_[level_start(level) + y * 2 * half];
            for (Eigen::Index x = 0; x < half; ++x) fine[2 * x] += coarse[x], fine[2 * x + 1] += coarse[x];
        }
    }
    const GuideBins& layout = guide_bins(level_);
    Eigen::Map<Eigen::ArrayXf> bins(&pyramid_[level_start(level_)], layout.directions.rows());
    bins = bins.sqrt();
    if (!view.normal.isZero(0)) {
        // The cosine, widened to cover each site's own and each bin's corners. The floor covers any that were not told.
        constexpr float least_cosine = 0.01f;
        const float margin = view.normal_spread / 2 + 2.0f / static_cast<float>(1 << level_);
        bins *= (layout.directions.col(0) * view.normal.x() + layout.directions.col(1) * view.normal.y() +
                 layout.directions.col(2) * view.normal.z() + margin)
                    .max(least_cosine);
    }
    // Whole numbers, so that the density of each bin is exactly that with which it is chosen.
    bins = bins * (0x1p30f / bins.sum()) + 1;
    below_.resize(layout.along_curve.size() + 1);
    std::uint32_t sum = 0;
    for (std::size_t i = 0; i < layout.along_curve.size(); ++i)
        below_[i] = sum, sum += static_cast<std::int32_t>(bins[layout.along_curve[i]]);
    below_.back() = sum;
}

DirectionGuide::Choice DirectionGuide::choose(double t, std::uint64_t hash) const {
    if (!is_trained()) return {sample_sphere(hilbert_point(t, hash)), 1 / (4 * pi)};
    const double place = t * below_.back();
    const std::uint32_t count = 1U << 2 * level_,
                        whole = std::min(static_cast<std::uint32_t>(place), below_.back() - 1);
    std::uint32_t bin = 0;  // A binary search with no branches, which no processor could predict here.
    for (std::uint32_t step = count / 2; step > 0; step /= 2) bin += below_[bin + step] <= whole ? step : 0;
    const double weight = below_[bin + 1] - below_[bin];
    return {sample_sphere(hilbert_point((bin + (place - below_[bin]) / weight) / count, hash)),
            static_cast<float>(weight * count / (4 * pi * below_.back()))};
}

}  // namespace libprobe::bake
