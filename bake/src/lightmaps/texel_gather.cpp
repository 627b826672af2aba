#include "lightmaps/texel_gather.hpp"

#include <numeric>

#include "gather/training.hpp"

namespace libprobe::bake {
namespace {

/// In radii. A texel in a corner sees the next wall from very near, where one light for a whole cell would show.
constexpr float nearest_cell = 0.4f;
/// Of the squared error. The rest is for what the first filter blurs.
constexpr float noise_share = 0.75f;
/// Over the error: the rays that must stand behind any texel. Fewer could all miss something bright, and agree.
constexpr float fewest_pooled_rays = 8;
/// The darkest need so many times as many.
constexpr float most_contrast = 16;
/// About as many as a run has at the first round's count, whose training samples go into one guide.
constexpr float texels_per_guide = 32;
constexpr std::uint32_t most_rounds = 6;
constexpr std::size_t training_samples_per_patch = 192;

/// The R2 sequence over the atlas (Roberts 2018): the values of any few texels that lie together spread evenly.
float dither(const Texel& texel) {
    return static_cast<float>((texel.x * 0xc13fa9a9U + texel.y * 0x91e10da6U) >> 8) * 0x1p-24f;
}

}  // namespace

TexelGather::TexelGather(const LitLevel& level, const ErrorScale& scale, const Space& space, const Atlas& atlas,
                         const Texels& texels, const TexelQuality& quality)
    : level_(level),
      scale_(scale),
      atlas_(atlas),
      texels_(texels),
      quality_(quality),
      filter_(space, texels),
      wide_filter_(space.geometry, atlas, texels),
      budget_(quality, texels.all.size(), level.sources),
      busy_(texels.patches.size()),
      training_(texels.patches.size()),
      rays_per_sample_(texels.patches.size()),
      rounds_(texels.all.size()),
      estimates_(texels.all.size(), level.sources, quality.is_directional),
      filtered_(texels.all.size(), level.sources, quality.is_directional),
      supports_(texels.all.size()) {
    level_.cache.errors = nullptr;
    for (const Tracer* tracer : std::span(level.tracers).first(level.sources))
        source_weights_.push_back(std::isnormal(tracer->bright_radiance()) ? 1 / tracer->bright_radiance() : 1);
    std::iota(busy_.begin(), busy_.end(), 0);
    // Scattered over the level, so that the pace so far tells the time left.
    std::ranges::sort(busy_, {}, [](std::uint32_t patch) { return mix_seed(0, patch); });
    const float rays = budget_.first_rays();
    const bool has_lights = Gather(level, scale, 0).has_lights(&Lights::for_probes);
    wanted_.assign(texels.all.size(), {static_cast<std::uint32_t>(rays),
                                       has_lights ? Gather::whole_sequences(std::max(4.0f, rays / 3)) : 0});
}

Stages TexelGather::finish(std::function<void(double)> expect_rays) {
    for (std::vector<std::vector<SampleNeed>> needs;;) {
        co_yield filtering();
        if (++round_ == most_rounds || quality_.texel.error == 0) break;
        co_yield judging(needs);
        expect_rays(plan_round(needs));
        if (busy_.empty()) break;
        co_yield sampling();
    }
    busy_.resize(texels_.patches.size());
    std::iota(busy_.begin(), busy_.end(), 0);
    // Once more for all, or there would be steps between texels that finished in different rounds.
    std::ranges::fill(wanted_, Counts{1, 1});
    if (round_ > 1) co_yield filtering();
    co_yield last_filtering();
}

Stage TexelGather::sampling() {
    return {lightmap_stage, busy_.size(), [this](std::size_t task) { return sample_patch(busy_[task]); },
            [this](std::size_t task, std::span<const std::byte> result) { accept_patch(busy_[task], result); }};
}

void TexelGather::expect(std::uint32_t index, const Origin& origin, Gather& gather) const {
    const auto cell =
        round_ > 0 ? std::nullopt
                   : gather.context.reader.cell_of_site({origin.position, origin.face_normal, 0}, gather.context.rays);
    BySource<Color> lux;
    for (std::uint32_t source = 0; source < level_.sources; ++source) {
        const auto& [of_rays, of_lights] = filtered_.estimates(index, source);
        lux[source] = to_eigen(cell ? level_.cache.light(*cell, source).indirect
                                    : of_rays.unpacked().lux + of_lights.unpacked().lux)
                          .max(0);
    }
    gather.expect(std::span(lux).first(level_.sources));
}

Bytes TexelGather::sample_patch(std::uint32_t patch) const {
    const auto [first, end] = texels_.patches[patch];
    const std::uint64_t seed = mix_seed(mix_seed(~quality_.seed, round_), patch);
    Gather gather(level_, scale_, nearest_cell);
    std::vector<GuideSample> training = training_[patch];
    if (round_ == 0) {
        const std::uint32_t middle = std::midpoint(first, end - 1);
        const TexelOrigins origins(level_.geometry(), atlas_, texels_.all[middle]);
        expect(middle, origins.first(), gather);
        training = try_bright_patches(gather, origins.first(), 3, seed);
    }
    RunGuide guides(std::move(training));
    const DirectionGuide unguided;
    ByteWriter out;
    std::vector<Origin> points;
    for (std::uint32_t i = first, run_end = first; i < end; points.clear()) {
        std::uint32_t rays = 0;
        for (; run_end < end && rays < RunGuide::rays_per_run; rays += wanted_[run_end++][from_rays]) {
            if (wanted_[run_end][from_rays] > 0)
                points.push_back({to_eigen(texels_.all[run_end].position), to_eigen(texels_.all[run_end].normal)});
        }
        const DirectionGuide& guide = rays > 0 ? guides.start_run(points, rays) : unguided;
        for (; i < run_end; ++i) {
            if (is_sampled(i)) sample_texel(i, gather, guide, out);
        }
        guides.finish_run(gather.training, static_cast<std::uint32_t>(points.size()), unit_float(mix_seed(seed, i)));
    }
    out.write(gather.context.rays);
    out.write_array(std::move(guides).for_next_round(training_samples_per_patch, unit_float(seed)));
    return out.take();
}

void TexelGather::sample_texel(std::uint32_t index, Gather& gather, const DirectionGuide& guide,
                               ByteWriter& out) const {
    const Texel& texel = texels_.all[index];
    const TexelOrigins origins(level_.geometry(), atlas_, texel);
    expect(index, origins.first(), gather);
    const std::uint64_t strata = mix_seed(quality_.seed, round_);
    for (const Part part : {from_rays, from_lights}) {
        if (wanted_[index][part] == 0) continue;
        gather.run(origins.site(quality_.is_directional ? directional_basis : irradiance_basis),
                   {part, wanted_[index][part], mix_seed(strata + part, index), &guide, strata, dither(texel),
                    texels_per_guide});
        for (std::uint32_t source = 0; source < level_.sources; ++source) {
            const Gathered& found = gather.result(source);
            out.write(PackedEstimate({to_rgb(found.lux()), static_cast<float>(found.variance)}));
            for (int axis = 0; axis < 3 && quality_.is_directional; ++axis)
                out.write(to_rgb(found.mean.row(1 + axis).cast<float>().transpose()));
        }
    }
}

void TexelGather::accept_patch(std::uint32_t patch, std::span<const std::byte> result) {
    ByteReader in(result);
    float samples = 0;
    for (std::uint32_t i = texels_.patches[patch].first; i < texels_.patches[patch].end; ++i) {
        for (const Part part : {from_rays, from_lights}) {
            if (wanted_[i][part] == 0) continue;
            samples += static_cast<float>(wanted_[i][part]);
            const float share = rounds_[i][part].add(wanted_[i][part]), kept = 1 - share;
            for (std::uint32_t source = 0; source < level_.sources; ++source) {
                const auto [lux, variance] = in.read<PackedEstimate>().unpacked();
                TexelEstimate& sum = estimates_.estimates(i, source)[part];
                sum = {sum.lux * kept + lux * share, sum.variance * kept * kept + variance * share * share};
                if (!quality_.is_directional) continue;
                for (Rgb& slope : estimates_.slopes(i, source)[part]) slope = slope * kept + in.read<Rgb>() * share;
            }
        }
    }
    const auto rays = in.read<std::uint64_t>();
    rays_ += rays;
    rays_per_sample_[patch] = std::max(1.0f, static_cast<float>(rays) / samples);
    training_[patch] = in.read_array<GuideSample>(in.remaining() / sizeof(GuideSample));
}

void TexelGather::write(const FilteredTexel& texel, ByteWriter& out) const {
    out.write(texel.support);
    for (std::uint32_t source = 0; source < level_.sources; ++source) {
        out.write(std::array{PackedEstimate(texel.estimates[source][0]), PackedEstimate(texel.estimates[source][1])});
        if (quality_.is_directional) out.write(texel.slopes[source]);
    }
}

Stage TexelGather::filtering() {
    const auto run = [this](std::size_t task) {
        ByteWriter out;
        filter_.filter(
            {estimates_, rounds_, source_weights_, std::span(supports_).first(round_ > 0 ? supports_.size() : 0)},
            busy_[task], [this](std::uint32_t texel) { return is_sampled(texel); },
            [&](const FilteredTexel& texel) { write(texel, out); });
        return out.take();
    };
    const auto accept = [this](std::size_t task, std::span<const std::byte> result) {
        ByteReader in(result);
        for (std::uint32_t i = texels_.patches[busy_[task]].first; i < texels_.patches[busy_[task]].end; ++i) {
            if (!is_sampled(i)) continue;
            supports_[i] = in.read<FilteredTexel::Support>();
            for (std::uint32_t source = 0; source < level_.sources; ++source) {
                filtered_.estimates(i, source) = in.read<ByPart<PackedEstimate>>();
                if (quality_.is_directional) filtered_.slopes(i, source) = in.read<ByPart<Slopes>>();
            }
        }
    };
    return {.name = lightmap_stage, .tasks = busy_.size(), .run = run, .accept = accept, .is_saved = false};
}

Stage TexelGather::last_filtering() {
    const auto run = [this](std::size_t patch) {
        ByteWriter out;
        wide_filter_.filter({filtered_, supports_, scale_}, patch,
                            [&](std::uint32_t, const FilteredTexel& texel) { write(texel, out); });
        return out.take();
    };
    const auto accept = [this](std::size_t patch, std::span<const std::byte> result) {
        ByteReader in(result);
        for (std::uint32_t i = texels_.patches[patch].first; i < texels_.patches[patch].end; ++i) {
            (void)in.read<FilteredTexel::Support>();
            for (std::uint32_t source = 0; source < level_.sources; ++source) {
                for (TexelEstimate& part : estimates_.estimates(i, source)) part = in.read<PackedEstimate>().unpacked();
                if (quality_.is_directional) estimates_.slopes(i, source) = in.read<ByPart<Slopes>>();
            }
        }
    };
    return {.name = lightmap_stage, .tasks = texels_.patches.size(), .run = run, .accept = accept, .is_saved = false};
}

Stage TexelGather::judging(std::vector<std::vector<SampleNeed>>& needs) const {
    Stage stage = list_stage(lightmap_stage, needs, busy_.size(), [this](std::size_t task) {
        const auto [first, end] = texels_.patches[busy_[task]];
        float patch_lux = 0;
        for (std::uint32_t i = first; i < end; ++i) patch_lux += lux_of_rays(i) / static_cast<float>(end - first);
        std::vector<SampleNeed> found;
        wide_filter_.filter({filtered_, supports_, scale_}, busy_[task],
                            [&](std::uint32_t index, const FilteredTexel& texel) {
                                if (is_sampled(index))
                                    found.push_back(need_of(index, texel, patch_lux, rays_per_sample_[busy_[task]]));
                            });
        return found;
    });
    stage.is_saved = false;
    return stage;
}

float TexelGather::lux_of_rays(std::uint32_t texel) const {
    float sum = 0;
    for (std::uint32_t source = 0; source < level_.sources; ++source)
        sum += source_weights_[source] * mean(to_eigen(filtered_.estimates(texel, source)[from_rays].unpacked().lux));
    return sum;
}

SampleNeed TexelGather::need_of(std::uint32_t index, const FilteredTexel& filtered, float patch_lux,
                                float rays_per_sample) const {
    const Texel& texel = texels_.all[index];
    // Noise shows less in a texel that is mostly gutter, and in a crack, where the light changes by far more within it.
    // A room's corner is neither: it is a quarter covered, has an openness of 0.8 texels, and is read at full weight.
    const float openness = std::exp(texel.openness) / texel.size;
    const float in_view = std::min(1.0f, 4 * texel.cover) * std::min(1.0f, 1.5f * openness * openness);
    const float showing = texel.is_hidden != 0 ? 0.05f : std::max(0.05f, in_view);
    BySource<Color> lux;
    for (std::uint32_t source = 0; source < level_.sources; ++source)
        lux[source] = to_eigen(filtered.estimates[source][from_rays].lux + filtered.estimates[source][from_lights].lux);
    const auto variance = [&](Part part) {
        return scale_.relative(lux, [&](std::uint32_t s) { return filtered.estimates[s][part].variance; });
    };
    const ByPart<double> variances{variance(from_rays), variance(from_lights)};
    const double allowed = noise_share * quality_.texel.error * quality_.texel.error / showing;
    const auto& [samples, pooled, blocked] = filtered.support;
    ByPart<double> growth{};
    if (variances[0] + variances[1] > allowed) growth = growth_needed(variances, {samples[0], samples[1]}, allowed);
    // A few texels that are far darker than their patch may all have missed one small bright thing, and look like a
    // shadow.
    const float contrast = patch_lux > 0 ? patch_lux / std::max(4 * lux_of_rays(index), patch_lux / most_contrast) : 1;
    growth[from_rays] = std::max<double>(growth[from_rays], std::max(1.0f, contrast) * showing * fewest_pooled_rays /
                                                                quality_.texel.error / pooled[from_rays]);

    // An ornament is all edges, and must not take the samples of the open surfaces.
    constexpr float least_priority = 0.05f, open_texels = 12;
    // But light that is nearly all from one stray ray, so that its relative variance nears 1, shows as a streak along a
    // crease, however narrow. The square leaves ordinary noise out of it.
    const auto stray = static_cast<float>(std::pow(std::min(1.0, variances[0] + variances[1]), 2)) * showing;
    SampleNeed need{
        .priority = std::clamp(std::max(stray, texel.cover * openness * openness / open_texels), least_priority, 1.0f),
        .rays_per_sample = rays_per_sample};
    for (const Part part : {from_rays, from_lights}) {
        need.had[part] = static_cast<float>(rounds_[index][part].samples);
        need.needed[part] =
            growth[part] > 1
                ? static_cast<float>(std::min(1e9, growth[part] * std::max(samples[part], need.had[part] / 2)))
                : 0;
    }
    return need;
}

double TexelGather::plan_round(std::span<const std::vector<SampleNeed>> needs) {
    double to_come = 0;
    budget_.fit(needs, static_cast<double>(rays_));
    std::vector<std::uint32_t> busy;
    for (std::size_t task = 0; task < busy_.size(); ++task) {
        const auto [first, end] = texels_.patches[busy_[task]];
        auto need = needs[task].begin();
        bool is_busy = false;
        for (std::uint32_t i = first; i < end; ++i) {
            if (!is_sampled(i)) continue;
            to_come += budget_.rays_to_come(*need);
            const auto [rays, lights] = budget_.more_samples(*need++);
            wanted_[i] = {static_cast<std::uint32_t>(rays), lights > 0 ? Gather::whole_sequences(lights) : 0};
            is_busy |= is_sampled(i);
        }
        if (is_busy) busy.push_back(busy_[task]);
    }
    busy_ = std::move(busy);
    return to_come;
}

BySource<float> TexelGather::validate(Scheduler& scheduler) {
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
        BySource<float> squared_error, is_lit;
    };
    const auto findings = map_items(scheduler, lightmap_stage, chosen.size(), 4, [&](std::size_t k) {
        const auto [patch, i] = chosen[k];
        const TexelOrigins origins(level_.geometry(), atlas_, texels_.all[i]);
        Gather gather(level_, scale_, nearest_cell);
        expect(i, origins.first(), gather);
        const auto count = [&](Part part) {
            return Gather::whole_sequences(std::clamp(supports_[i].pooled_samples[part], 16.0f, 4096.0f));
        };
        RunGuide guides(training_[patch]);
        const DirectionGuide& guide = guides.start_run(origins.site(irradiance_basis).origins, count(from_rays));
        // Two estimates, each about as good as the texel: the product of their differences from it holds no noise of
        // theirs.
        std::array<BySource<Color>, 2> fresh;
        BySource<Color> own, truth;
        for (std::uint64_t half = 0; half < 2; ++half) {
            fresh[half].fill(Color::Zero());
            for (const Part part : {from_rays, from_lights}) {
                if (rounds_[i][part].samples == 0) continue;
                gather.run(origins.site(irradiance_basis),
                           {part, count(part), mix_seed(mix_seed(quality_.seed + 1 + part, half), i), &guide});
                for (std::uint32_t source = 0; source < level_.sources; ++source)
                    fresh[half][source] += gather.result(source).lux();
            }
        }
        for (std::uint32_t source = 0; source < level_.sources; ++source)
            own[source] = lux(i, source), truth[source] = (fresh[0][source] + fresh[1][source]) / 2;
        Finding finding{gather.context.rays, {}, {}};
        for (std::uint32_t source = 0; source < level_.sources; ++source) {
            const double scale = std::max(scale_.squared(own, source), scale_.squared(truth, source));
            if (!((scale_.shown(own, source) + scale_.shown(truth, source)).sum() > 0 && scale > 0)) continue;
            const auto miss = [&](int half) -> Eigen::Array3d {
                return (own[source] - fresh[half][source]).cast<double>();
            };
            finding.squared_error[source] = static_cast<float>((miss(0) * miss(1)).sum() / scale);
            finding.is_lit[source] = 1;
        }
        return finding;
    });
    BySource<float> errors{};
    for (const Finding& finding : findings) rays_ += finding.rays;
    for (std::uint32_t source = 0; source < level_.sources; ++source) {
        double squares = 0, lit = 0;
        for (const Finding& finding : findings) squares += finding.squared_error[source], lit += finding.is_lit[source];
        errors[source] = squares > 0 ? static_cast<float>(std::sqrt(squares / lit)) : 0;
    }
    return errors;
}

}  // namespace libprobe::bake
