#include "guiding/sphere_guide.hpp"

#include <array>

#include "math/sampler.hpp"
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

/// A point within step `t` of the curve.
Vector2 jittered_point(std::uint32_t t, std::uint64_t hash) {
    const auto [x, y] = curve_point(t);
    const auto jittered = [](std::uint32_t at, std::uint64_t bits) {
        return (static_cast<float>(at << 10 | (bits & 1023)) + 0.5f) / (1 << (curve_levels + 10));
    };
    return {jittered(x, hash), jittered(y, hash >> 10)};
}

/// Beyond an edge, the octahedral square goes on as its mirror image about the middle of that edge.
int wrapped_bin(int x, int y, int side) {
    if (x < 0 || x >= side) x = std::clamp(x, 0, side - 1), y = side - 1 - y;
    if (y < 0 || y >= side) y = std::clamp(y, 0, side - 1), x = side - 1 - x;
    return y * side + x;
}

std::array<int, 2> bin_of(const Vector3& direction, int side) {
    const Vector2 at = sphere_to_square(direction) * static_cast<float>(side);
    return {std::clamp(static_cast<int>(at.x()), 0, side - 1), std::clamp(static_cast<int>(at.y()), 0, side - 1)};
}

}  // namespace

Vector2 stratified_point(std::uint32_t index, std::uint32_t count, std::uint64_t seed) {
    const std::uint64_t hash = mix_seed(seed, index);
    return jittered_point(
        static_cast<std::uint32_t>((index + double{unit_float(hash)}) / count * (1 << 2 * curve_levels)), hash);
}

void thin_out(std::vector<Find>& finds, std::size_t count, float u) {
    if (finds.size() <= count) return;
    double total = 0;
    for (const Find& find : finds) total += find.weight;
    const double step = total / static_cast<double>(count);
    double passed = u;
    std::size_t kept = 0;
    for (const Find& find : finds) {
        passed += find.weight / step;
        const double picks = std::floor(passed);
        if (picks > 0) finds[kept++] = {find.point, static_cast<float>(picks * step)};
        passed -= picks;
    }
    finds.resize(kept);
}

SphereGuide::SphereGuide(int level)
    : level_(level), pyramid_(level_start(level + 1), level == 0 ? 1 : 0), below_{0, 1} {}

void SphereGuide::add(const Vector3& direction, int level, float weight) {
    if (!direction.allFinite()) return;
    level = std::min(level, level_);
    const int side = 1 << level;
    const auto [x, y] = bin_of(direction, side);
    float* bins = &pyramid_[level_start(level)];
    weight *= static_cast<float>(side * side) / 16;
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx)
            bins[wrapped_bin(x + dx, y + dy, side)] += weight * (2 - dx * dx) * (2 - dy * dy);
    }
}

void SphereGuide::finish(float floor) {
    pyramid_[0] += floor;
    for (int level = 1; level <= level_; ++level) {
        const std::size_t side = std::size_t{1} << level;
        for (std::size_t y = 0; y < side; ++y) {
            const float* coarse = &pyramid_[level_start(level - 1) + y / 2 * side / 2];
            float* fine = &pyramid_[level_start(level) + y * side];
            for (std::size_t x = 0; x < side; ++x) fine[x] += coarse[x / 2];
        }
    }
    const std::uint32_t count = 1U << 2 * level_;
    Eigen::Map<Eigen::ArrayXf> bins(&pyramid_[level_start(level_)], count);
    bins = bins.min(1e30f).sqrt();
    below_.assign(count + 1, 0);
    const int shift = curve_levels - level_;
    for (std::uint32_t i = 0; i < count; ++i) {
        const auto [x, y] = curve_point(i << 2 * shift);
        below_[i + 1] = below_[i] + bins[(y >> shift << level_) + (x >> shift)];
    }
    const double scale = 1 / below_.back();
    bins *= static_cast<float>(count * scale);
    for (double& chance : below_) chance *= scale;
}

SphereGuide::Choice SphereGuide::choose(std::uint32_t index, std::uint32_t count, std::uint64_t seed,
                                        std::uint32_t& cursor) const {
    const std::uint64_t hash = mix_seed(seed, index);
    const double u = (index + double{unit_float(hash)}) / count;
    while (cursor + 2 < below_.size() && below_[cursor + 1] <= u) ++cursor;
    const double chance = below_[cursor + 1] - below_[cursor];
    const std::uint32_t steps = 1U << 2 * (curve_levels - level_);
    const auto within = static_cast<std::uint32_t>(std::min((u - below_[cursor]) / chance * steps, steps - 1.0));
    return {sample_sphere(jittered_point(cursor * steps + within, hash)),
            static_cast<float>(1 / (chance * (1U << 2 * level_)))};
}

float SphereGuide::density(const Vector3& direction) const {
    const auto [x, y] = bin_of(direction, 1 << level_);
    return pyramid_[level_start(level_) + (y << level_) + x];
}

}  // namespace libprobe::bake
