#include "reflections/denoise.hpp"

#include <bit>

namespace libprobe::bake {
namespace {

/// The variance of a texel none of whose samples met a surface: any neighbour knows better.
constexpr float unknown_variance = 1e30f;

}  // namespace

CubeDenoiser::CubeDenoiser(CubeGrid grid, const std::vector<ViewSums>& views, const std::vector<LightSums>& paths,
                           int scale, const CoarseLighting* coarse)
    : grid_(grid), views_(views), paths_(paths), coarse_(coarse) {
    // The widest pass has the same angle at every size, since a larger cubemap takes fewer paths for each texel.
    const int indirect_passes = std::countr_zero(static_cast<unsigned>(grid.size)) - 1;
    layers_ = {Layer{.passes = indirect_passes - 2, .wide_stride = 8 / scale, .tolerance = 2.5f},
               Layer{.passes = indirect_passes - (scale > 1 ? 1 : 0),
                     .wide_stride = 16 / scale,
                     .tolerance = scale > 1 ? 2.5f : 3.2f}};
    if (coarse != nullptr) layers_ = {Layer{.passes = 2, .wide_stride = 8, .tolerance = 2.5f}};
}

Stages CubeDenoiser::stages() {
    co_yield fill_stage(reflection_filter_stage, guides_, grid_.texels(), 2048,
                        [this](std::size_t index) { return TexelSurface::of(views_[index]); });
    std::vector<Signal> next;
    for (std::size_t i = 0; i < layers_.size(); ++i) {
        co_yield fill_stage(reflection_filter_stage, layers_[i].signals, grid_.texels(), 2048,
                            [this, i](std::size_t index) { return first_signal(i, index); });
        for (int pass = 0; pass < layers_[i].passes; ++pass) {
            co_yield fill_stage(reflection_filter_stage, next, grid_.texels(), 512,
                                [this, i, pass](std::size_t index) { return smooth(layers_[i], 1 << pass, index); });
            layers_[i].signals.swap(next);
        }
    }
}

CubeDenoiser::Signal CubeDenoiser::first_signal(std::size_t layer, std::size_t index) const {
    const LightSums& sums = layer == 0 ? views_[index].direct : paths_[index];
    if (!sums.met_surface()) return {.variance = unknown_variance};
    const float lighting = sums.lighting(), share = 1 / sums.samples;
    // A path or two say nothing of their own spread, so they are taken to be as uncertain as they are bright.
    const float uncertainty = layer == 0 ? 0 : lighting * lighting * share * share;
    return {sums.reflected * share, lighting, sums.albedo * share, sums.variance() + uncertainty};
}

/// Every weight is symmetric in the two texels. One that is not lets a bright outlier take in its neighbours while they
/// refuse it, and the picture darkens.
CubeDenoiser::Signal CubeDenoiser::smooth(const Layer& layer, int stride, std::size_t index) const {
    const TexelSurface& guide = guides_[index];
    const Signal& own = layer.signals[index];
    if (guide.normal == Vec3{}) return own;

    constexpr std::array spline{1.0f, 4.0f, 6.0f, 4.0f, 1.0f};
    const CubeTexel centre = grid_.texel(index);
    if (coarse_ != nullptr && (!coarse_->is_uneven(centre) || own.variance <= 1e-4f * own.lighting * own.lighting))
        return own;
    // A variance from a few samples is itself uncertain, so the first pass is more lenient.
    const float tolerance = layer.tolerance * layer.tolerance * (stride > 1 ? 1 : 4);
    const bool is_narrow = stride < layer.wide_stride;
    Rgb reflected, albedo;
    float weights = 0, variance = 0, squared_says = 0;
    for (int row = 0; row < 5; ++row) {
        for (int column = 0; column < 5; ++column) {
            const std::size_t tap =
                grid_.wrapped_index(centre.face, centre.x + (column - 2) * stride, centre.y + (row - 2) * stride);
            if (tap == CubeGrid::no_texel) continue;
            const Signal& other = layer.signals[tap];
            const float step = other.lighting - own.lighting;
            // Narrow passes spread outliers. In wide ones the surer texel decides, or small bright things leave ghosts.
            const float sum = own.variance + other.variance;
            const float spread = is_narrow ? sum : std::min(sum, 8 * std::min(own.variance, other.variance));
            const float allowed = tolerance * spread + 1e-30f;
            if (step * step >= allowed) continue;

            const float alike = 1 - step * step / allowed;
            const float weight = spline[column] * spline[row] * alike * alike * guide.likeness(guides_[tap]);
            reflected = reflected + other.reflected * weight;
            albedo = albedo + other.albedo * weight;
            weights += weight;
            const float say = weight * channel_sum(other.albedo);
            variance += say * say * other.variance;
            squared_says += say * say;
        }
    }
    const float total = channel_sum(albedo);
    if (!(total > 1e-12f)) return own;
    // After the first pass taps share samples, and a sample reaches a texel by about the root of their effective
    // number.
    const float correlation = stride > 1 ? total / std::sqrt(squared_says) : 1;
    return {reflected * (1 / weights), channel_sum(reflected) / total, albedo * (1 / weights),
            std::min(correlation * variance / (total * total), unknown_variance)};
}

std::optional<Rgb> CubeDenoiser::lighting(std::size_t layer, std::size_t index) const {
    const auto& [reflected, level, albedo, variance] = layers_[layer].signals[index];
    if (!(albedo.r > 0 && albedo.g > 0 && albedo.b > 0)) return std::nullopt;
    return Rgb{reflected.r / albedo.r, reflected.g / albedo.g, reflected.b / albedo.b};
}

Rgb CubeDenoiser::radiance(std::size_t index) const {
    const Rgb indirect =
        coarse_ != nullptr ? coarse_->indirect(grid_.texel(index), guides_[index]) : lighting(1, index).value_or(Rgb{});
    const ViewSums& view = views_[index];
    return view.mean(view.emitted + view.direct.albedo * (lighting(0, index).value_or(Rgb{}) + indirect));
}

}  // namespace libprobe::bake
