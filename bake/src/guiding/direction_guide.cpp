#include "guiding/direction_guide.hpp"

#include "math/sampling.hpp"

namespace libprobe::bake {

DirectionGuide::DirectionGuide() {
    std::array<float, side * side> even{};
    even.fill(1);
    set_weights(even);
}

void DirectionGuide::set_weights(const std::array<float, side * side>& weights) {
    column_cdfs_ = weights;
    for (int row = 0; row < side; ++row)
        row_cdf_[row] = static_cast<float>(accumulate_cdf({&column_cdfs_[row * side], side}));
    accumulate_cdf(row_cdf_);
}

DirectionGuide::Choice DirectionGuide::choose(const Vector2& u) const {
    const auto width = [](const float* cdf, std::size_t i) { return side * (cdf[i] - (i > 0 ? cdf[i - 1] : 0)); };
    const auto [row, down] = invert_cdf(row_cdf_, u.y());
    const float* columns = &column_cdfs_[row * side];
    const auto [column, across] = invert_cdf({columns, side}, u.x());
    return {sample_sphere(Vector2(column + across, row + down) / side),
            1 / (width(row_cdf_.data(), row) * width(columns, column)),
            static_cast<std::uint32_t>(row * side + column)};
}

void DirectionGuide::record(const Choice& choice, float radiance) {
    Moments& cell = moments_[choice.cell];
    cell.count += 1;
    cell.sum += radiance;
    cell.squared_sum += double{radiance} * radiance;
}

void DirectionGuide::adapt() {
    // Stratified rays cancel most of what a cell's mean would add to the variance, but none of its spread.
    constexpr double cancelled = 0.7;
    // A block with fewer rays than this leans mostly on the block around it.
    constexpr double trusted_count = 64;

    std::array<double, side * side> noise{}, estimate{};
    for (std::size_t i = 0; i < noise.size(); ++i) {
        const Moments& cell = moments_[i];
        if (cell.count > 0) noise[i] = (cell.squared_sum - cancelled * cell.sum * cell.sum / cell.count) / cell.count;
    }
    for (int size = side; size >= 1; size /= 2) {
        const int blocks = side / size;
        for (int block = 0; block < blocks * blocks; ++block) {
            const auto cell = [&](int i) {
                return (block / blocks * size + i / size) * side + block % blocks * size + i % size;
            };
            double sum = 0, count = 0;
            for (int i = 0; i < size * size; ++i) sum += noise[cell(i)], count += moments_[cell(i)].count;
            const double trust = size == side ? 1 : count / (count + trusted_count);
            for (int i = 0; i < size * size; ++i)
                estimate[cell(i)] += trust * (sum / (size * size) - estimate[cell(i)]);
        }
    }

    // The best density follows the standard deviation. A floor bounds the harm where the estimate is wrong.
    constexpr float least_density = 0.15f;
    double total = 0;
    for (const double variance : estimate) total += std::sqrt(variance);
    if (!(total > 0 && total < infinity)) return;
    std::array<float, side * side> weights{};
    for (std::size_t i = 0; i < weights.size(); ++i)
        weights[i] = least_density + static_cast<float>(std::sqrt(estimate[i]) / total * weights.size());
    set_weights(weights);
}

}  // namespace libprobe::bake
