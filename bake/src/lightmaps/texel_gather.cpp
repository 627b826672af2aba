#include "lightmaps/texel_gather.hpp"

#include <numeric>

#include "lightmaps/patch_finds.hpp"

namespace libprobe::bake {
namespace {

/// Of the squared error. The rest is for what the filter blurs.
constexpr float noise_share = 0.75f;
/// Over the error: the rays that must stand behind any texel. Fewer could all miss something bright, and agree.
constexpr float fewest_pooled_rays = 8;
constexpr std::uint32_t most_rounds = 7;
/// A run of texels shares a guide, which takes about as long to make as a hundred rays.
constexpr std::uint32_t rays_per_guide = 1000;

std::uint32_t whole_sequences(float samples) {
    return TexelSampler::light_sequences *
           std::bit_ceil(static_cast<std::uint32_t>(std::ceil(samples / TexelSampler::light_sequences)));
}

Slopes to_slopes(const Eigen::Matrix3f& slopes) {
    return {to_rgb(slopes.col(0)), to_rgb(slopes.col(1)), to_rgb(slopes.col(2))};
}

}  // namespace

TexelGather::TexelGather(const SurfaceLight& surfaces, const Space& space, const Atlas& atlas, const Texels& texels,
                         const TexelQuality& quality)
    : surfaces_(surfaces),
      atlas_(atlas),
      texels_(texels),
      quality_(quality),
      filter_(space, texels),
      budget_(quality, texels.all.size()),
      busy_(texels.patches.size()),
      finds_(texels.patches.size()),
      estimates_(texels.all.size()),
      slopes_(quality.is_directional ? texels.all.size() : 0),
      filtered_(texels.all.size()),
      filtered_slopes_(slopes_.size()) {
    std::iota(busy_.begin(), busy_.end(), 0);
    // Scattered over the level, so that the pace so far tells the time left.
    std::ranges::sort(busy_, {}, [](std::uint32_t patch) { return mix_seed(0, patch); });
    const float rays = budget_.first_rays();
    wanted_.assign(texels.all.size(),
                   {static_cast<std::uint32_t>(rays),
                    surfaces.tracer.lights().for_probes.is_empty() ? 0 : whole_sequences(std::max(8.0f, rays / 3))});
}

Stage TexelGather::first_round() {
    return sampling();
}

Stages TexelGather::finish(std::function<void(double)> expect_rays) {
    while (true) {
        co_yield filtering();
        ++round_;
        expect_rays(plan_round());
        if (busy_.empty()) break;
        co_yield sampling();
    }
    if (round_ == 1) co_return;
    // Once more for all, or there would be steps between texels that finished in different rounds.
    busy_.resize(texels_.patches.size());
    std::iota(busy_.begin(), busy_.end(), 0);
    std::ranges::fill(wanted_, Counts{1, 1});
    co_yield filtering();
}

Stage TexelGather::sampling() {
    return {lightmap_stage, busy_.size(), [this](std::size_t task) { return sample_patch(busy_[task]); },
            [this](std::size_t task, std::span<const std::byte> result) { accept_patch(busy_[task], result); }};
}

Bytes TexelGather::sample_patch(std::uint32_t patch) const {
    const auto [first, end] = texels_.patches[patch];
    const auto seed_of = [&](std::uint32_t texel) { return mix_seed(mix_seed(quality_.seed, round_), texel); };
    const auto sampler_of = [&](std::uint32_t i) {
        return TexelSampler(surfaces_, atlas_, texels_.all[i],
                            round_ > 0 ? std::optional(to_eigen(lux(i))) : std::nullopt, quality_.darkest_lux,
                            quality_.is_directional);
    };
    const std::uint32_t middle = std::midpoint(first, end - 1);
    PatchFinds finds(round_ > 0 ? finds_[patch] : sampler_of(middle).glimpse(~seed_of(middle)));
    ByteWriter out;
    std::uint64_t rays = 0;
    for (std::uint32_t i = first; i < end;) {
        std::uint32_t run_end = i;
        for (std::uint32_t count = 0; run_end < end && count < rays_per_guide;) count += wanted_[run_end++][from_rays];
        const TexelGuide guide(finds.for_next_run(), std::span(texels_.all).subspan(i, run_end - i));
        std::vector<Find> found;
        std::uint32_t finders = 0;
        for (; i < run_end; ++i) {
            if (!is_sampled(i)) continue;
            TexelSampler sampler = sampler_of(i);
            for (const TexelPart part : {from_rays, from_lights}) {
                const std::uint32_t count = wanted_[i][part];
                if (count == 0) continue;
                const TexelSample sample = part == from_rays ? sampler.sample_rays(count, guide, seed_of(i), found)
                                                             : sampler.sample_lights(count, ~seed_of(i));
                out.write(to_rgb(sample.lux));
                out.write(sample.variance);
                if (quality_.is_directional) out.write(to_slopes(sample.slopes));
            }
            finders += wanted_[i][from_rays] > 0 ? 1 : 0;
            rays += sampler.rays();
        }
        finds.add_run(std::move(found), finders, unit_float(seed_of(i)));
    }
    out.write(rays);
    out.write_array(std::move(finds).for_next_round(unit_float(seed_of(first))));
    return out.take();
}

void TexelGather::accept_patch(std::uint32_t patch, std::span<const std::byte> result) {
    ByteReader in(result);
    for (std::uint32_t i = texels_.patches[patch].first; i < texels_.patches[patch].end; ++i) {
        for (const TexelPart part : {from_rays, from_lights}) {
            const std::uint32_t count = wanted_[i][part];
            if (count == 0) continue;
            TexelEstimate& sum = estimates_[i][part];
            sum.samples += count;
            // As for probes: fixed beforehand, and greater for longer and later rounds, which are better stratified and
            // guided.
            const float weight = std::pow(static_cast<float>(count), 1.25f) * (round_ > 0 && part == from_rays ? 2 : 1);
            const float share = weight / (sum.weight += weight);
            sum.lux = sum.lux * (1 - share) + in.read<Rgb>() * share;
            sum.variance = sum.variance * (1 - share) * (1 - share) + in.read<float>() * share * share;
            if (!quality_.is_directional) continue;
            for (Rgb& slope : slopes_[i][part]) slope = slope * (1 - share) + in.read<Rgb>() * share;
        }
    }
    rays_ += in.read<std::uint64_t>();
    finds_[patch] = in.read_array<Find>(in.remaining() / sizeof(Find));
}

Stage TexelGather::filtering() {
    const auto run = [this](std::size_t task) {
        ByteWriter out;
        filter_.filter(
            {estimates_, slopes_}, busy_[task], [this](std::uint32_t texel) { return is_sampled(texel); },
            [&](const FilteredTexel& texel, const Slopes& slopes) {
                out.write(texel);
                if (quality_.is_directional) out.write(slopes);
            });
        return out.take();
    };
    const auto accept = [this](std::size_t task, std::span<const std::byte> result) {
        ByteReader in(result);
        for (std::uint32_t i = texels_.patches[busy_[task]].first; i < texels_.patches[busy_[task]].end; ++i) {
            if (!is_sampled(i)) continue;
            filtered_[i] = in.read<FilteredTexel>();
            if (quality_.is_directional) filtered_slopes_[i] = in.read<Slopes>();
        }
    };
    return {lightmap_stage, busy_.size(), run, accept};
}

float TexelGather::squared_scale(const Color& lux) const {
    return std::max(lux.matrix().squaredNorm(), 3 * quality_.darkest_lux * quality_.darkest_lux);
}

SampleNeed TexelGather::need_of(std::uint32_t index) const {
    const Texel& texel = texels_.all[index];
    const auto& [lux, variance, samples, pooled_samples] = filtered_[index];
    // Noise shows less in a texel that is mostly gutter, and in a crack, where the light changes by far more within it.
    // A room's corner is neither: it is a quarter covered, has an openness of 0.8 texels, and is read at full weight.
    const float openness = std::exp(texel.openness) / texel.size;
    const float in_view = std::min(1.0f, 4 * texel.cover) * std::min(1.0f, 1.5f * openness * openness);
    const float showing = texel.is_hidden != 0 ? 0.05f : std::max(0.05f, in_view);
    const float allowed = noise_share * quality_.error * quality_.error * squared_scale(to_eigen(lux)) / showing;
    // The fewest samples in all are spent when each part's are in proportion to its standard deviation.
    const ByPart<float> spreads{std::sqrt(variance[0] * samples[0]), std::sqrt(variance[1] * samples[1])};
    // But an ornament is all edges, and must not take the samples of the open surfaces.
    SampleNeed need{.priority = std::clamp(texel.cover * openness * openness / 12, least_priority, 1.0f)};
    for (const TexelPart part : {from_rays, from_lights}) {
        float growth = part == from_rays ? showing * fewest_pooled_rays / quality_.error / pooled_samples[part] : 0;
        // Strata and guides make the variance fall a little faster than 1 / N.
        if (variance[0] + variance[1] > allowed && spreads[part] > 0)
            growth =
                std::max(growth, std::pow(variance[part] / allowed * (spreads[0] + spreads[1]) / spreads[part], 0.8f));
        need.had[part] = static_cast<float>(estimates_[index][part].samples);
        need.needed[part] = growth > 1 ? std::min(1e9f, growth * std::max(samples[part], need.had[part] / 2)) : 0;
    }
    return need;
}

double TexelGather::plan_round() {
    if (quality_.error == 0 || round_ == most_rounds) return busy_.clear(), 0;
    std::vector<SampleNeed> needs;
    double spent = 0;
    for (std::uint32_t i = 0; i < wanted_.size(); ++i) {
        if (is_sampled(i)) needs.push_back(need_of(i));
        if (!is_sampled(i)) spent += estimates_[i][from_rays].samples + estimates_[i][from_lights].samples;
    }
    budget_.fit(needs, spent);
    double had = spent, to_come = 0;
    for (const SampleNeed& need : needs)
        had += need.had[from_rays] + need.had[from_lights], to_come += budget_.samples_to_come(need);
    for (std::uint32_t i = 0, next = 0; i < wanted_.size(); ++i) {
        if (!is_sampled(i)) continue;
        const auto [rays, lights] = budget_.more_samples(needs[next++]);
        wanted_[i] = {static_cast<std::uint32_t>(rays), lights > 0 ? whole_sequences(0.75f * lights) : 0};
    }
    std::erase_if(busy_, [&](std::uint32_t patch) {
        const auto [first, end] = texels_.patches[patch];
        return std::ranges::count(std::span(wanted_).subspan(first, end - first), Counts{}) == end - first;
    });
    return had > 0 ? to_come * static_cast<double>(rays_) / had : 0;
}

float TexelGather::audit(const std::function<Color(const Texel&)>& stored, Scheduler& scheduler) {
    double cover = 0;
    const auto worth = [&](std::uint32_t i) { return texels_.all[i].is_hidden == 0 ? texels_.all[i].cover : 0; };
    for (std::uint32_t i = 0; i < texels_.all.size(); ++i) cover += worth(i);
    const double step = cover / std::clamp(cover / 200, 128.0, 1024.0);
    std::vector<std::array<std::uint32_t, 2>> chosen;
    double passed = step / 2;
    for (std::uint32_t patch = 0; patch < texels_.patches.size(); ++patch) {
        for (std::uint32_t i = texels_.patches[patch].first; i < texels_.patches[patch].end; ++i) {
            passed += worth(i);
            if (passed > step) chosen.push_back({patch, i}), passed = std::fmod(passed, step);
        }
    }

    struct Finding {
        std::uint64_t rays;
        float squared_error, is_lit;
    };
    const auto findings = map_items(scheduler, lightmap_stage, chosen.size(), 4, [&](std::size_t k) {
        const auto [patch, i] = chosen[k];
        const TexelGuide guide(finds_[patch], std::span(texels_.all).subspan(i, 1));
        TexelSampler sampler(surfaces_, atlas_, texels_.all[i], to_eigen(lux(i)), quality_.darkest_lux, false);
        // Two estimates, each about as good as the texel: the product of their differences from it holds no noise of
        // theirs.
        std::array<Color, 2> fresh;
        std::vector<Find> unused;
        const auto count = [&](int part) { return std::clamp(filtered_[i].pooled_samples[part], 16.0f, 8192.0f); };
        for (std::uint64_t half = 0; half < 2; ++half) {
            const std::uint64_t seed = mix_seed(mix_seed(~quality_.seed, half), i);
            fresh[half] = sampler.sample_rays(static_cast<std::uint32_t>(count(from_rays)), guide, seed, unused).lux;
            if (estimates_[i][from_lights].samples > 0)
                fresh[half] += sampler.sample_lights(whole_sequences(count(from_lights)), ~seed).lux;
        }
        const Color own = stored(texels_.all[i]);
        const float scale = std::max(squared_scale(own), squared_scale((fresh[0] + fresh[1]) / 2));
        const bool is_lit = (own + fresh[0] + fresh[1]).sum() > 0 && scale > 0;
        return Finding{sampler.rays(), is_lit ? ((own - fresh[0]) * (own - fresh[1])).sum() / scale : 0,
                       is_lit ? 1.0f : 0.0f};
    });
    double squares = 0, lit = 0;
    for (const Finding& finding : findings)
        rays_ += finding.rays, squares += finding.squared_error, lit += finding.is_lit;
    return squares > 0 ? static_cast<float>(std::sqrt(squares / lit)) : 0;
}

}  // namespace libprobe::bake
