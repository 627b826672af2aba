#include "reflections/prefilter.hpp"

#include <Eigen/Core>

#include "reflections/texel_sums.hpp"

namespace libprobe::bake {

/// The weighted sums of one block's texels.
class CubePrefilter::BlockSum {
public:
    BlockSum(const CubePrefilter& filter, CubeGrid grid, const CubeTexel& corner, float alpha)
        : filter_(filter), alpha_squared_(alpha * alpha), lobe_width_(std::min(2 * alpha, 0.5f)) {
        centre_ = grid.direction(corner, block_size / 2.0f, block_size / 2.0f);
        for (int i = 0; i < block_texels; ++i) {
            const Vec3 n = grid.direction({corner.face, corner.x + i % block_size, corner.y + i / block_size});
            x_[i] = n.x, y_[i] = n.y, z_[i] = n.z;
            radius_ = std::max(radius_, length(n - centre_));
        }
    }

    /// Adds a patch whole if the lobe is nearly linear across it, and otherwise its four quarters.
    void add(std::size_t level, const CubeTexel& texel) {
        const Patch& patch = filter_.patches_[level - 1][filter_.grid(level).index(texel)];
        const float distance = std::max(0.0f, length(patch.centre - centre_) - radius_);
        constexpr float max_relative_width = 0.3f, horizon = std::numbers::sqrt2_v<float>;
        if (distance - std::sqrt(patch.solid_angle) > horizon) return;
        const float scale = max_relative_width * max_relative_width * (lobe_width_ * lobe_width_ + distance * distance);
        if (level > 1 && patch.solid_angle > scale) {
            for (int i = 0; i < 4; ++i) add(level - 1, {texel.face, 2 * texel.x + i % 2, 2 * texel.y + i / 2});
            return;
        }
        const Lanes weight = lobe(patch.light_centre);
        red_ += weight * patch.flux.r;
        green_ += weight * patch.flux.g;
        blue_ += weight * patch.flux.b;
        total_ += lobe(patch.centre) * patch.solid_angle;
    }

    [[nodiscard]] Block means() const {
        Block block;
        for (int i = 0; i < block_texels; ++i) block[i] = Rgb{red_[i], green_[i], blue_[i]} * (1 / total_[i]);
        return block;
    }

private:
    using Lanes = Eigen::Array<float, block_texels, 1>;

    /// D(h) (n . l), up to a constant. The half vector's squared sine is |n - l|^2 / 4, which stays exact in a narrow
    /// lobe, and n . l is 1 minus twice that.
    [[nodiscard]] Lanes lobe(const Vec3& l) const {
        const Lanes sine_squared = ((x_ - l.x).square() + (y_ - l.y).square() + (z_ - l.z).square()) * 0.25f;
        return (1 - 2 * sine_squared).max(0.0f) / (sine_squared * (1 - alpha_squared_) + alpha_squared_).square();
    }

    const CubePrefilter& filter_;
    float alpha_squared_, lobe_width_;
    Vec3 centre_;
    float radius_ = 0;
    Lanes x_, y_, z_;
    Lanes red_ = Lanes::Zero(), green_ = Lanes::Zero(), blue_ = Lanes::Zero(), total_ = Lanes::Zero();
};

CubePrefilter::CubePrefilter(CubeGrid grid, const std::vector<Rgb>& mirror, std::vector<float> roughnesses)
    : grid_(grid), mirror_(mirror), roughnesses_(std::move(roughnesses)) {}

Stages CubePrefilter::stages() {
    for (std::size_t level = 1; grid(level).size > 0; ++level) {
        co_yield fill_stage(reflection_filter_stage, patches_.emplace_back(), grid(level).texels(), 1024,
                            [this, level](std::size_t index) { return merged_patch(level, index); });
    }
    for (std::size_t level = 1; level <= roughnesses_.size(); ++level) {
        co_yield fill_stage(reflection_filter_stage, blocks_.emplace_back(), grid(level).texels() / block_texels, 6,
                            [this, level](std::size_t index) { return filter_block(level, index); });
    }
}

CubePrefilter::Patch CubePrefilter::merged_patch(std::size_t level, std::size_t index) const {
    const CubeTexel texel = grid(level).texel(index);
    const auto quarter = [&](int i) {
        const CubeTexel child{texel.face, 2 * texel.x + i % 2, 2 * texel.y + i / 2};
        if (level > 1) return patches_[level - 2][grid(level - 1).index(child)];
        const Rgb& value = mirror_[grid_.index(child)];
        const float solid_angle = grid_.solid_angle(child);
        const Vec3 direction = grid_.direction(child);
        return Patch{value * solid_angle, solid_angle, direction, direction, std::max({value.r, value.g, value.b})};
    };
    Patch sum;
    for (int i = 0; i < 4; ++i) {
        const Patch part = quarter(i);
        sum.flux = sum.flux + part.flux;
        sum.solid_angle += part.solid_angle;
        sum.centre = sum.centre + part.centre * part.solid_angle;
        sum.light_centre = sum.light_centre + part.light_centre * channel_sum(part.flux);
        sum.largest_channel = std::max(sum.largest_channel, part.largest_channel);
    }
    const auto unit = [](const Vec3& v, float weight) { return v * (1 / weight) * (1 / length(v * (1 / weight))); };
    sum.centre = unit(sum.centre, sum.solid_angle);
    sum.light_centre = channel_sum(sum.flux) > 1e-30f ? unit(sum.light_centre, channel_sum(sum.flux)) : sum.centre;
    return sum;
}

CubePrefilter::Block CubePrefilter::filter_block(std::size_t level, std::size_t index) const {
    const CubeTexel block = CubeGrid{grid(level).size / block_size}.texel(index);
    const float roughness = roughnesses_[level - 1];
    BlockSum sum(*this, grid(level), {block.face, block.x * block_size, block.y * block_size}, roughness * roughness);
    for (int face = 0; face < cube_faces; ++face) sum.add(patches_.size(), {face, 0, 0});
    return sum.means();
}

Rgb CubePrefilter::radiance(int level, std::size_t index) const {
    if (level == 0) return mirror_[index];
    const auto [face, x, y] = grid(level).texel(index);
    const std::size_t block = CubeGrid{grid(level).size / block_size}.index({face, x / block_size, y / block_size});
    return blocks_[level - 1][block][y % block_size * block_size + x % block_size];
}

float CubePrefilter::largest_channel() const {
    float largest = 0;
    for (const Patch& face : patches_.back()) largest = std::max(largest, face.largest_channel);
    return largest;
}

}  // namespace libprobe::bake
