#include "probes/layer_packing.hpp"

#include "math/sampling.hpp"

namespace libprobe::bake {

void SourceProbes::normalize() {
    std::vector<float> brightness;
    Eigen::Array3d hues = Eigen::Array3d::Zero();
    for (const RadianceSh& probe : light.floats) {
        const Color band0 = to_eigen(probe.c[0]).max(0);
        if (!std::isnormal(mean(band0))) continue;
        brightness.push_back(mean(band0));
        hues += (band0 / mean(band0)).cast<double>();
    }
    if (brightness.empty()) return;
    // A channel that is raised takes bits from the others, in any probe that does have much of it.
    constexpr float weakest_channel = 0.4f;
    const Color tint = (hues / hues.maxCoeff()).cast<float>().max(weakest_channel) *
                       percentile(std::move(brightness), CacheSolve::bright_places);
    for (std::size_t i = 0; i < light.size(); ++i) {
        ProbeLight divided;
        add_scaled(divided, light[i], to_rgb(tint.inverse()));
        light.set(i, divided);
    }
    scale = to_rgb((hues > 0).select(tint, 0));  // So that a pure red lamp leaves no trace of green.
    darkest_lux /= mean(tint);
}

Layer SourceProbes::blank_layer() const {
    return {source, Layer::probe_stride(light.codebooks != nullptr, light.has_band2), codebooks, scale};
}

void SourceProbes::append(std::size_t i, std::uint32_t item, Layer& layer) const {
    using Words = std::array<std::uint32_t, Layer::most_item_words>;
    const Words words = light.codebooks ? Words{light.words[i], light.has_band2 ? light.band2_words[i] : 0}
                                        : std::bit_cast<Words>(light[i]);
    layer.append(item, std::span(words).first(layer.stride));
}

void pack_together(std::span<SourceProbes> sources, BakedGroups& groups, Scheduler& scheduler) {
    std::vector<RadianceSh> valid;
    float darkest_lux = infinity;
    for (const SourceProbes& source : sources) {
        for (std::size_t i = 0; i < source.addresses.size(); ++i) {
            if (source.addresses[i].is_valid) valid.push_back(source.light.floats[i]);
        }
        darkest_lux = std::min(darkest_lux, source.darkest_lux);
    }
    const ProbePacker packer(valid, [](std::size_t) { return true; }, scheduler, {darkest_lux});
    for (SourceProbes& source : sources) {
        const auto is_valid = [&](std::size_t i) { return source.addresses[i].is_valid; };
        const VolumeLight floats = std::exchange(source.light, {});
        groups.reports[source.source].quantization_error = packer.pack(floats, is_valid, source.light, scheduler).mean;
        source.codebooks = static_cast<std::uint32_t>(groups.stored.codebooks.size());
    }
    groups.stored.codebooks.push_back(sources[0].light.codebooks);
}

}  // namespace libprobe::bake
