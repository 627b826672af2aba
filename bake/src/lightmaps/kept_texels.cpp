#include "lightmaps/kept_texels.hpp"

#include "edit/change_survey.hpp"

namespace libprobe::bake {
namespace {

/// One texel in eight stands for its cluster, which finds any shadow that is three texels wide. Among clutter, smaller
/// clusters than a quarter of a patch would cost more to compare than to gather again.
constexpr SiteClusters::Rule texel_clusters{.stride = 8, .most_clusters = 4};

}  // namespace

KeptTexels::KeptTexels(const BakeContext& bake, const Atlas& atlas, std::span<const std::vector<std::uint32_t>> owners)
    : bake_(bake), rebake_(*bake.rebake), atlas_(atlas), owners_(owners) {
    if (rebake_.report.charts.kept > 0) recall();
    places_.resize(owners.size());
    for (std::size_t page = 0; page < owners.size(); ++page) places_[page].resize(owners[page].size(), no_texel);
}

void KeptTexels::recall() {
    if (!rebake_.last.read("texels", clusters_, areas_, places_)) return;
    places_.resize(owners_.size());
    is_unsettled_.resize(owners_.size());
    std::vector<std::uint64_t> counts(clusters_.size());
    for (std::size_t page = 0; page < places_.size(); ++page) {
        places_[page].resize(owners_[page].size(), no_texel);
        for (std::size_t i = 0; i < places_[page].size(); ++i) {
            if (!is_of_kept_chart(page, i)) places_[page][i] = no_texel;
            if (places_[page][i] != no_texel) ++counts.at(places_[page][i]);
        }
    }
    std::vector<bool> is_used(counts.size());
    for (std::size_t i = 0; i < counts.size(); ++i) {
        const double share = static_cast<double>(counts[i]) / static_cast<double>(areas_.at(i).texels);
        areas_[i] = {counts[i], share * areas_[i].cover, share * areas_[i].all, share * areas_[i].coarser};
        is_used[i] = counts[i] > 0;
    }
    numbers_ = clusters_.thin_out(is_used, rebake_.edit()->reshaped);
    renumber(areas_, numbers_);
    old_clusters_ = clusters_.size();
    was_painted_.resize(old_clusters_);

    for (std::size_t page = 0; page < places_.size(); ++page) {
        is_unsettled_[page].resize(places_[page].size());
        for (std::size_t i = 0; i < places_[page].size(); ++i) {
            if (places_[page][i] == no_texel) continue;
            places_[page][i] = numbers_[places_[page][i]];
            is_unsettled_[page][i] = places_[page][i] == no_texel;
        }
    }
}

template <class IsWanted>
Texels KeptTexels::find(const IsWanted& is_wanted) const {
    using Mark = TexelChoice::Mark;
    TexelChoice choice{.rows = std::vector<TexelChoice::Rows>(atlas_.charts.size()), .owners = owners_};
    for (std::size_t page = 0; page < places_.size(); ++page) {
        std::vector<Mark>& marks = choice.marks.emplace_back(places_[page].size());
        for (std::size_t i = 0; i < marks.size(); ++i) {
            if (owners_[page][i] == Canvas::no_owner) continue;
            if (is_wanted(page, i)) {
                auto& [first, end] = choice.rows[owners_[page][i]];
                const auto row = static_cast<int>(i / atlas_.pages[page][0]);
                marks[i] = Mark::wanted, first = std::min(first, row), end = row + 1;
            } else if (places_[page][i] != no_texel && clusters_[places_[page][i]].sites > 0) {
                marks[i] = Mark::open;
            }
        }
    }
    return find_texels(bake_.world.space(), atlas_, bake_.supervisor, &choice);
}

Texels KeptTexels::find_in(const std::vector<bool>& clusters) const {
    if (std::count(clusters.begin(), clusters.end(), true) == 0) return {};
    return find([&](std::size_t page, std::size_t i) {
        return places_[page][i] < old_clusters_ && clusters[places_[page][i]];
    });
}

Texels KeptTexels::find_new() {
    Texels texels;
    if (!has_any()) {
        texels = find_texels(bake_.world.space(), atlas_, bake_.supervisor);
    } else {
        // The hidden texels that were left out lie beside those.
        std::vector<std::vector<bool>> is_beside = is_unsettled_;
        for (std::size_t page = 0; page < places_.size(); ++page) {
            const auto width = static_cast<int>(atlas_.pages[page][0]),
                       height = static_cast<int>(atlas_.pages[page][1]);
            for (int i = 0; i < width * height; ++i) {
                if (!is_unsettled_[page][i]) continue;
                const int column = i % width, row = i / width;
                for (int y = std::max(0, row - hidden_margin); y <= std::min(height - 1, row + hidden_margin); ++y) {
                    for (int x = std::max(0, column - hidden_margin); x <= std::min(width - 1, column + hidden_margin);
                         ++x) {
                        if (owners_[page][y * width + x] == owners_[page][i]) is_beside[page][y * width + x] = true;
                    }
                }
            }
        }
        texels = find([&](std::size_t page, std::size_t i) {
            return places_[page][i] == no_texel && (is_beside[page][i] || !is_of_kept_chart(page, i));
        });
    }
    add_clusters(texels);
    return texels;
}

void KeptTexels::add_clusters(const Texels& texels) {
    const auto patch = [&](std::size_t index) {
        const auto [first, end] = texels.patches[index];
        return std::span(texels.all).subspan(first, end - first);
    };
    const auto members_of = [&](std::size_t index) {
        std::vector<SiteClusters::Member> members;
        for (const Texel& texel : patch(index))
            members.push_back({{texel.perch, texel.normal}, feeler_texels * texel.size, texel.is_hidden != 0});
        return members;
    };
    const auto numbers =
        clusters_.add(bake_.world.geometry(), texels.patches.size(), members_of, texel_clusters, bake_.supervisor);
    areas_.resize(clusters_.size());
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        for (auto number = numbers[index].begin(); const Texel& texel : patch(index)) {
            places_[atlas_.charts[texel.chart].page][place_of(texel)] = *number;
            areas_[*number++].add(texel, atlas_);
        }
    }
}

void KeptTexels::add_viewpoints(std::vector<Viewpoint>& viewpoints) const {
    for (std::size_t i = 0; i < old_clusters_; ++i) {
        if (clusters_[i].sites > 0)
            viewpoints.push_back({clusters_[i].anchor, static_cast<float>(areas_[i].texels) / Texels::group_size});
    }
}

Texels KeptTexels::start_pass(const LightPass& pass) {
    pass_ = {};
    const bool is_known = has_any() && !pass.changes.empty() && rebake_.last.read("texels of " + pass.name, pass_);
    pass_.lights.resize(pass.sources.size()), pass_.errors.resize(pass.sources.size());
    const auto bring_up = [&](auto& items) { renumber(items, numbers_), items.resize(clusters_.size()); };
    std::ranges::for_each(pass_.lights, bring_up), std::ranges::for_each(pass_.errors, bring_up), bring_up(pass_.rays);

    // A shadowmask holds the shadows of lamps whose direct light the texels do not.
    const bool has_masks = std::ranges::any_of(bake_.plan.grouped.lights,
                                               [](const Light& light) { return light.occlusion_channel.has_value(); });
    const SurveyRule rule{&irradiance_basis,
                          has_masks ? &Lights::as_given : &Lights::for_probes,
                          rebake_.tolerance(),
                          rebake_.most_drift(),
                          [&](std::size_t i) { return pass_.rays[i] / static_cast<float>(pass.sources.size()); },
                          mix_seed(pass.bake.settings.seed, 6)};
    for (std::size_t source = 0; is_known && source < pass.sources.size(); ++source)
        survey_change(clusters_, pass_.lights[source], *rebake_.edit(), pass.changes[source], rule)
            .run(bake_.supervisor);

    const std::vector<ClusterFate> fates = rebake_.decide(clusters_, pass_.lights);
    is_stale_.assign(clusters_.size(), true);
    carried_.assign(clusters_.size(), 0);
    kept_in_pass_ = 0;
    for (std::size_t i = 0; i < old_clusters_; ++i) {
        const bool is_lit = pass_.lights[0][i].target < infinity;
        is_stale_[i] = is_lit ? fates[i].is_stale
                              : pass.reaches(clusters_[i].anchor) ||
                                    std::ranges::any_of(clusters_.sites_of(i), [&](const ClusterSite& site) {
                                        return pass.reaches(site.position);
                                    });
        if (is_stale_[i]) was_painted_[i] = true, carried_[i] = fates[i].carried_share;
        // The survey sees only light, and ambient occlusion may change where that does not.
        if (const auto& occlusion = bake_.settings.ambient_occlusion;
            is_lit && occlusion &&
            rebake_.edit()->reshaped.intersects(grown(to_eigen(clusters_[i].bounds), occlusion->distance)))
            is_stale_[i] = was_painted_[i] = true, carried_[i] = 0;
        if (is_lit && !is_stale_[i]) kept_in_pass_ += areas_[i].texels;
    }
    return find_in({is_stale_.begin(), is_stale_.begin() + static_cast<std::ptrdiff_t>(old_clusters_)});
}

void KeptTexels::adapt(const Texels& texels, TexelQuality& quality) const {
    float least_carried = texels.all.empty() ? 0 : 1;
    for (const Texel& texel : texels.all) least_carried = std::min(least_carried, carried_share(texel));
    quality.texel.error /= std::sqrt(1 - least_carried);
    quality.kept_texels = static_cast<double>(kept_in_pass_);
    for (std::size_t i = 0; i < old_clusters_ && !rebake_.is_rough(); ++i)
        quality.kept_rays += is_stale_[i] ? 0 : pass_.rays[i];
}

void KeptTexels::note_light(const LightPass& pass, const Texels& gathered, const TexelGather& gather) {
    double samples = 0;
    for (std::size_t i = 0; i < gathered.all.size(); ++i) samples += gather.samples(i);
    for (std::size_t i = 0; i < clusters_.size(); ++i) pass_.rays[i] *= is_stale_[i] ? 0 : 1;
    for (std::size_t i = 0; i < gathered.all.size(); ++i)
        pass_.rays[cluster_of(gathered.all[i])] +=
            static_cast<float>(static_cast<double>(gather.rays()) * gather.samples(i) / samples);

    for (std::uint32_t source = 0; source < pass.sources.size(); ++source) {
        std::vector<ClusterBrightness> brightness(clusters_.size());
        std::vector<double> squares(clusters_.size()), covers(clusters_.size());
        for (std::size_t i = 0; i < gathered.all.size(); ++i) {
            BySource<Color> lux;
            for (std::uint32_t other = 0; other < pass.level.sources; ++other) lux[other] = gather.lux(i, other);
            const std::uint32_t cluster = cluster_of(gathered.all[i]);
            brightness[cluster].add(lux, source, pass.scale);
            if (const double scale = pass.scale.squared(lux, source); scale > 0)
                squares[cluster] += gathered.all[i].cover * std::min(1.0, gather.variance(i, source) / scale);
            covers[cluster] += gathered.all[i].cover;
        }
        for (std::size_t i = 0; i < clusters_.size(); ++i) {
            if (!is_stale_[i]) continue;
            pass_.lights[source][i] =
                brightness[i].empty() ? ClusterLight{} : brightness[i].gathered_for(rebake_.quality().error);
            pass_.errors[source][i] = {covers[i] > 0 ? static_cast<float>(std::sqrt(squares[i] / covers[i])) : 0};
        }
    }
}

TexelError KeptTexels::note_error(std::uint32_t source, const TexelError& error) {
    std::vector<TexelError>& errors = pass_.errors[source];
    std::vector<ClusterLight>& lights = pass_.lights[source];
    // Over the clusters that count. Unset if none does.
    const auto rms = [&](bool only_stale, const auto& of) -> std::optional<float> {
        double squares = 0, area = 0;
        for (std::size_t i = 0; i < clusters_.size(); ++i) {
            const double weight =
                lights[i].lux > 0 && clusters_[i].sites > 0 && (is_stale_[i] || !only_stale) ? areas_[i].cover : 0;
            if (weight > 0) squares += weight * std::pow(of(i), 2), area += weight;
        }
        return area > 0 ? std::optional(static_cast<float>(std::sqrt(squares / area))) : std::nullopt;
    };
    // What was measured is shared among the clusters by the noise that each has estimated for itself.
    const float estimated = rms(true, [&](std::size_t i) { return errors[i].of_gather; }).value_or(0);
    for (std::size_t i = 0; i < clusters_.size(); ++i) {
        if (!is_stale_[i]) continue;
        constexpr float most_slack = 3;
        if (!rebake_.is_rough())
            lights[i].slack = std::clamp(errors[i].of_gather / rebake_.tolerance(), 1.0f, most_slack);
        errors[i] = {estimated > 0 ? error.of_gather * errors[i].of_gather / estimated : error.of_gather,
                     error.of_cache};
    }
    return {rms(false, [&](std::size_t i) { return std::hypot(errors[i].of_gather, lights[i].drift); })
                .value_or(error.of_gather),
            rms(false, [&](std::size_t i) { return errors[i].of_cache; }).value_or(error.of_cache)};
}

void KeptTexels::finish_pass(const LightPass& pass, const Texels& gathered) {
    rebake_.report.texels.redone += gathered.all.size();
    rebake_.report.texels.kept += kept_in_pass_;
    rebake_.next.write("texels of " + pass.name, pass_);
}

void KeptTexels::restore(const std::string& name, std::span<Canvas> canvases) const {
    if (!has_any()) return;
    std::vector<std::vector<float>> pages;
    rebake_.last.read(name, pages);
    for (std::size_t page = 0; page < canvases.size(); ++page) {
        Canvas& canvas = canvases[page];
        const bool has_values = page < pages.size() && std::ssize(pages[page]) == canvas.values.size();
        if (has_values) std::ranges::copy(std::exchange(pages[page], {}), canvas.values.data());
        canvas.is_kept.resize(places_[page].size());
        for (int i = 0; i < canvas.width * canvas.height; ++i) {
            canvas.is_known[i] = places_[page][i] != no_texel;
            canvas.is_kept[i] = is_of_kept_chart(page, i) && !is_unsettled_[page][i];
            if (!canvas.is_kept[i]) canvas.values.col(i).setZero();
        }
    }
}

void KeptTexels::store(const std::string& name, std::span<const Canvas> canvases, bool have_changed) const {
    if (!have_changed && has_any() && rebake_.last.has(name)) return rebake_.next.copy(name, rebake_.last);
    std::vector<std::vector<float>> pages;
    for (const Canvas& canvas : canvases)
        pages.emplace_back(canvas.values.data(), canvas.values.data() + canvas.values.size());
    rebake_.next.write(name, pages);
}

Texels KeptTexels::find_again(bool wants_all, const Texels& made) const {
    Texels texels = find_in(wants_all ? std::vector(old_clusters_, true) : was_painted_);
    texels.append(made);
    return texels;
}

TexelArea KeptTexels::area() const {
    TexelArea sum;
    for (const auto& [texels, cover, all, coarser] : areas_)
        sum = {sum.texels + texels, sum.cover + cover, sum.all + all, sum.coarser + coarser};
    return sum;
}

void KeptTexels::save() const {
    rebake_.next.write("texels", clusters_, areas_, places_);
}

}  // namespace libprobe::bake
