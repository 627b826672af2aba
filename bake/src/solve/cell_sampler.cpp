#include "solve/cell_sampler.hpp"

#include "core/bytes.hpp"
#include "core/rgb9e5.hpp"
#include "gather/training.hpp"

namespace libprobe::bake {
namespace {

/// These are kept from round to round, and in the checkpoint.
constexpr std::size_t training_samples_per_region = 96;
/// A region has about a dozen cells of two halves each, which train one guide.
constexpr float halves_per_region = 24;

class CellSampler {
public:
    CellSampler(const std::array<LitLevel, 2>& halves, Passes passes, std::uint64_t seed)
        : level_(halves[0]),
          map_(*level_.cache.map),
          other_half_(halves[1].cache),
          gathers_{{{halves[0], {level_.sources}, 0}, {halves[1], {level_.sources}, 0}}},
          passes_(passes),
          seed_(seed) {}

    RegionSample run(CellMap::Range cells, std::vector<GuideSample> training) && {
        if (!makes_links() && cells.first < cells.last) add_trials(cells, training);
        RunGuide guides(std::move(training));
        for (std::uint32_t first = cells.first, end = first; first < cells.last; first = end) {
            std::vector<Origin> points;
            std::uint32_t rays = 0;
            for (; end < cells.last && rays < RunGuide::rays_per_run / 2; ++end) {
                map_.for_each_sample(map_.cells()[end], [&](const SurfaceSample& sample) {
                    points.push_back({to_eigen(sample.position), to_eigen(sample.normal)});
                    rays += passes_.rays;
                });
            }
            const DirectionGuide& guide = guides.start_run(points, rays);
            for (std::uint32_t cell = first; cell < end; ++cell) sample_cell(cell, guide);
            std::ranges::copy(std::exchange(gathers_[1].training, {}), std::back_inserter(gathers_[0].training));
            guides.finish_run(gathers_[0].training, 2 * (end - first), unit_float(mix_seed(seed_, first)));
        }
        out_.training =
            std::move(guides).for_next_round(training_samples_per_region, unit_float(mix_seed(~seed_, cells.first)));
        out_.rays = gathers_[0].context.rays + gathers_[1].context.rays;
        return std::move(out_);
    }

private:
    [[nodiscard]] bool makes_links() const { return level_.cache.lights == nullptr; }

    void expect(std::uint32_t cell, Rgb CellLight::*part) {
        BySource<Color> lux;
        for (std::uint32_t source = 0; source < level_.sources; ++source)
            lux[source] =
                to_eigen(level_.cache.light(cell, source).*part + other_half_.light(cell, source).*part).max(0) / 2;
        for (Gather& gather : gathers_) gather.expect(std::span(lux).first(level_.sources));
    }

    /// From one cell of the region, another in each round.
    void add_trials(CellMap::Range cells, std::vector<GuideSample>& training) {
        const std::uint64_t seed = mix_seed(mix_seed(seed_, 0), cells.first);
        const auto index = static_cast<std::uint32_t>(cells.first + seed % (cells.last - cells.first));
        const Cell& cell = map_.cells()[index];
        expect(index, &CellLight::whole);
        std::ranges::copy(try_bright_patches(gathers_[0], {to_eigen(cell.anchor), to_eigen(cell.normal)}, 3, seed),
                          std::back_inserter(training));
    }

    void sample_cell(std::uint32_t cell, const DirectionGuide& guide) {
        if (!makes_links()) expect(cell, &CellLight::whole);
        for (std::uint32_t half = 0; half < 2; ++half) {
            origins_.clear();
            float total = 0;
            std::uint32_t index = 0;
            map_.for_each_sample(map_.cells()[cell], [&](const SurfaceSample& sample) {
                if (index++ % 2 != half) return;
                origins_.push_back(
                    {.position = to_eigen(sample.position), .normal = to_eigen(sample.normal), .share = sample.weight});
                total += sample.weight;
            });
            for (Origin& origin : origins_) origin.share /= total;

            Gather& gather = gathers_[half];
            const std::uint64_t seed = mix_seed(seed_, 2 * cell + half);
            gather.run({.origins = origins_, .lights = &Lights::for_surfaces},
                       {.count = passes_.rays * static_cast<std::uint32_t>(origins_.size()),
                        .seed = seed,
                        .guide = &guide,
                        .pooled_sites = halves_per_region});
            for (std::uint32_t source = 0; source < level_.sources; ++source)
                out_.halves.push_back(
                    {to_rgb(direct_light(gather.context, source, seed + 1)), to_rgb(gather.result(source).lux())});
            if (makes_links()) add_links(gather.reads);
        }
    }

    /// Each surface sample takes its turn, so that one pass is exact for a light with no size.
    Color direct_light(PathContext& context, std::uint32_t source, std::uint64_t seed) const {
        Color sum = Color::Zero();
        if (level_.tracers[source]->lights().for_surfaces.is_empty()) return sum;
        for (std::uint32_t i = 0; i < passes_.lights * origins_.size(); ++i) {
            const Origin& origin = origins_[i / passes_.lights];
            sum += direct_lux(context, source, origin.position, origin.normal, {seed, i}) *
                   (origin.share / static_cast<float>(passes_.lights));
        }
        return sum;
    }

    void add_links(std::vector<CellRead>& reads) {
        std::ranges::stable_sort(reads, {}, &CellRead::cell);
        const std::size_t first = out_.links.size();
        Color weight = Color::Zero();
        for (std::size_t i = 0; i < reads.size(); ++i) {
            weight += reads[i].weight;
            if (i + 1 == reads.size() || reads[i + 1].cell != reads[i].cell)
                out_.links.push_back(
                    {reads[i].cell, encode_rgb9e5(to_rgb(std::exchange(weight, Color::Zero()) * link_scale))});
        }
        out_.link_counts.push_back(static_cast<std::uint32_t>(out_.links.size() - first));
        reads.clear();
    }

    const LitLevel& level_;
    const CellMap& map_;
    IrradianceCache other_half_;
    std::array<Gather, 2> gathers_;
    Passes passes_;
    std::uint64_t seed_;
    std::vector<Origin> origins_;  ///< Of the half under way.
    RegionSample out_;
};

}  // namespace

Bytes RegionSample::to_bytes() const {
    ByteWriter out;
    out.write(std::array<std::uint64_t, 5>{halves.size(), link_counts.size(), links.size(), training.size(), rays});
    out.write_array(halves);
    out.write_array(link_counts);
    out.write_array(links);
    out.write_array(training);
    return out.take();
}

RegionSample RegionSample::from_bytes(std::span<const std::byte> bytes) {
    ByteReader in(bytes);
    const auto sizes = in.read<std::array<std::uint64_t, 5>>();
    return {in.read_array<HalfSample>(sizes[0]), in.read_array<std::uint32_t>(sizes[1]), in.read_array<Link>(sizes[2]),
            in.read_array<GuideSample>(sizes[3]), sizes[4]};
}

RegionSample sample_cells(const std::array<LitLevel, 2>& halves, CellMap::Range cells, Passes passes,
                          std::vector<GuideSample> training, std::uint64_t seed) {
    return CellSampler(halves, passes, seed).run(cells, std::move(training));
}

}  // namespace libprobe::bake
