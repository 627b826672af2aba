#include "reflections/coarse_lighting.hpp"

#include "math/linear_algebra.hpp"
#include "reflections/denoise.hpp"

namespace libprobe::bake {

Stages CoarseLighting::stages(const std::vector<ViewSums>& views, const CubeDenoiser& denoiser) {
    co_yield fill_stage(reflection_filter_stage, texels_, grid_.texels(), 2048, [&](std::size_t i) {
        const LightSums& sums = views[i].direct;
        if (!sums.met_surface()) return Texel{};
        // The filter blurs a shadow's edge, whose samples differ, into the texels beside it, whose samples agree.
        const Rgb traced = to_rgb(to_eigen(sums.reflected) / to_eigen(sums.albedo)),
                  smooth = denoiser.lighting(0, i).value_or(traced);
        const float noise = 3 * std::sqrt(sums.variance());  // Of the sum of the channels.
        const bool is_sure = std::abs(channel_sum(traced) - channel_sum(smooth)) > 3 * noise;
        return Texel{is_sure ? traced : smooth, denoiser.lighting(1, i).value_or(Rgb{}), TexelSurface::of(views[i]),
                     length(views[i].normal) / sums.samples, noise * std::sqrt(sums.samples)};
    });
    co_yield fill_stage(reflection_filter_stage, is_uneven_, grid_.texels(), 1024,
                        [this](std::size_t i) { return static_cast<std::uint8_t>(find_uneven(grid_.texel(i))); });
    float seen = 0;
    for (const Texel& texel : texels_) unseen_ = unseen_ + texel.indirect * texel.flatness, seen += texel.flatness;
    if (seen > 0) unseen_ = unseen_ * (1 / seen);
}

/// Interpolation is exact for a slope, so what counts is how the direct light bends, beside all the light.
bool CoarseLighting::find_uneven(const CubeTexel& texel) const {
    constexpr float most_bend = 0.12f, most_spread = 0.3f, least_flatness = 0.98f;
    const Texel& own = texels_[grid_.index(texel)];
    if (own.flatness == 0) return true;  // Only the sky was seen, so nothing is known of anything thin before it.
    const float direct = channel_sum(own.direct);
    // Stripes finer than a texel show only in its samples.
    if (own.spread > most_spread * (direct + channel_sum(own.indirect))) return true;
    for (const auto& [dx, dy] : {std::pair(1, 0), std::pair(0, 1), std::pair(1, 1), std::pair(1, -1)}) {
        const std::size_t before = grid_.wrapped_index(texel.face, texel.x - dx, texel.y - dy),
                          after = grid_.wrapped_index(texel.face, texel.x + dx, texel.y + dy);
        if (before == CubeGrid::no_texel || after == CubeGrid::no_texel) continue;
        const float a = channel_sum(texels_[before].direct), b = channel_sum(texels_[after].direct);
        if (std::abs(a + b - 2 * direct) > most_bend * (channel_sum(own.indirect) + std::min({a, b, direct})))
            return true;
    }
    return own.flatness < least_flatness && direct > most_bend * channel_sum(own.indirect);
}

Rgb CoarseLighting::direct(const CubeTexel& texel) const {
    return grid_.sample(CubeGrid{grid_.size * scale_}.point(texel),
                        [this](std::size_t i) { return texels_[i].direct; });
}

Rgb CoarseLighting::indirect(const CubeTexel& texel, const TexelSurface& surface) const {
    if (surface.normal == Vec3{}) return {};
    const float x = (static_cast<float>(texel.x) + 0.5f) / static_cast<float>(scale_) - 0.5f,
                y = (static_cast<float>(texel.y) + 0.5f) / static_cast<float>(scale_) - 0.5f;
    const auto left = static_cast<int>(std::floor(x)), top = static_cast<int>(std::floor(y));
    constexpr float least_weight = 0.03f;
    Rgb sum;
    float total = 0;
    // The four nearest, and further out only for something thin that they do not show.
    for (int reach = 1; reach <= 3 && total < least_weight; reach += 2) {
        for (int row = top + 1 - reach; row <= top + reach; ++row) {
            for (int column = left + 1 - reach; column <= left + reach; ++column) {
                const std::size_t index = grid_.wrapped_index(texel.face, column, row);
                if (index == CubeGrid::no_texel || texels_[index].flatness == 0) continue;
                const auto tent = [&](float offset) {
                    return (reach - std::abs(offset)) / static_cast<float>(reach * reach);
                };
                // One that straddles an edge holds the light of both sides.
                const Texel& other = texels_[index];
                const float likeness = surface.likeness(other.surface) * other.flatness * other.flatness,
                            trust = likeness * likeness * likeness + 1e-5f;
                const float weight = tent(static_cast<float>(column) - x) * tent(static_cast<float>(row) - y) * trust;
                sum = sum + texels_[index].indirect * weight;
                total += weight;
            }
        }
    }
    return total > 0 ? sum * (1 / total) : unseen_;
}

}  // namespace libprobe::bake
