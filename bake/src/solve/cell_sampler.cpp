#include "solve/cell_sampler.hpp"

#include "core/bytes.hpp"
#include "core/rgb9e5.hpp"
#include "solve/glimpses.hpp"

namespace libprobe::bake {
namespace {

/// A ray is a find if it brings this many times the mean radiance. A find's weight is its share of the cell's light.
constexpr float notable_radiance = 2;
/// The share of rays that is guided when finds bring half the light or more. The rest look for what is not yet found.
constexpr float most_guided = 0.5f;
/// A glimpse is too small for unguided rays, so its share of the variance is many times its share of the light.
constexpr float glimpse_emphasis = 24;

/// Samples the two halves of one cell.
class CellSampler {
public:
    CellSampler(const SurfaceLight& surfaces, const HalfLights& light, std::uint32_t index, const RegionPlan& plan,
                RegionSample& out)
        : surfaces_(surfaces),
          light_(light),
          passes_(plan.passes),
          out_(out),
          reader_(surfaces, 0),
          seed_(mix_seed(plan.seed, index)) {
        const Cell& cell = surfaces.map.cells()[index];
        std::size_t count = 0;
        surfaces.map.for_each_spot(cell, [&](const Spot& spot) { spots_[count++ % 2].push_back(&spot); });
        if (makes_links()) return;
        const Color irradiance = to_eigen(surfaces.light[index][whole_light].irradiance);
        reader_.expect(irradiance);
        radiance_scale_ = mean(irradiance) / pi;
        aim(cell, plan.finds);
    }

    void run() {
        for (half_ = 0; half_ < 2; ++half_) {
            total_weight_ = 0;
            for (const Spot* spot : spots_[half_]) total_weight_ += spot->weight;
            seed_ = mix_seed(seed_, 0);
            first_link_ = out_.links.size();
            exact_ = cached_ = Color::Zero();
            cast_rays();
            out_.halves.push_back({to_rgb(direct_light()), to_rgb(exact_), to_rgb(cached_),
                                   static_cast<std::uint32_t>(out_.links.size() - first_link_)});
        }
        out_.rays += reader_.context.rays;
    }

private:
    /// A ray on its way.
    struct Launch {
        Sampler sampler{0, 0};
        const Spot* spot = nullptr;
        float density = 0;  ///< That a cosine-distributed ray has in its direction.
        float share = 0;    ///< Of the half's view, that it stands for.
    };

    [[nodiscard]] bool makes_links() const { return surfaces_.light.empty(); }

    void aim(const Cell& cell, std::span<const Find> finds) {
        float total = 0;
        for (const Find& find : finds) total += find.weight;
        guided_passes_ =
            static_cast<std::uint32_t>(static_cast<float>(passes_.rays) * most_guided * std::min(1.0f, 2 * total));
        if (guided_passes_ == 0) return;
        const int level = guided_passes_ >= 2 ? 5 : 4;  // Finer bins would cost more than the few rays that use them.
        guide_ = SphereGuide(level);
        const Vector3 middle = to_eigen(spots_[0][0]->position + spots_[1].back()->position) / 2;
        for (const Find& find : finds) {
            const Vector3 direction = (to_eigen(find.point) - middle).stableNormalized();
            if (direction.dot(to_eigen(cell.normal)) > 0) guide_.add(direction, level, find.weight);
        }
        guide_.finish(1e-6f * total);
    }

    Color direct_light() {
        Color sum = Color::Zero();
        if (surfaces_.tracer.lights().for_surfaces.is_empty()) return sum;
        for (std::uint32_t i = 0; i < passes_.lights * spots_[half_].size(); ++i) {
            const Spot& spot = *spots_[half_][i / passes_.lights];
            Sampler sampler(seed_ + 1, i);
            sum += direct_lux(reader_.context, to_eigen(spot.position), to_eigen(spot.normal), sampler) *
                   (spot.weight / total_weight_ / static_cast<float>(passes_.lights));
        }
        return sum;
    }

    /// Cosine-distributed and guided rays, combined by the balance heuristic.
    void cast_rays() {
        const std::vector<const Spot*>& spots = spots_[half_];
        const std::uint32_t count = passes_.rays * spots.size(), guided = guided_passes_ * spots.size();
        const float guided_share = static_cast<float>(guided) / static_cast<float>(count);
        std::array<Launch, RayBundle::capacity> launches;
        RayBundle bundle;
        for (std::uint32_t i = 0, cursor = 0; i < count; bundle.clear()) {
            for (; i < count && bundle.size() < RayBundle::capacity; ++i) {
                const Spot& spot = *spots[(i + (seed_ >> 32)) % spots.size()];
                const Vector3 normal = to_eigen(spot.normal);
                Sampler sampler(seed_ + 2, i < guided ? i + count : i - guided);
                const Vector3 direction = i < guided ? guide_.choose(i, guided, seed_, cursor).direction
                                                     : Frame(normal).to_world(sample_cosine(sampler.next_2d()));
                const float density = normal.dot(direction) / pi;
                if (!(density > 0)) continue;
                const float mixed = guided > 0
                                        ? std::lerp(density, guide_.density(direction) * uniform_density, guided_share)
                                        : density;
                launches[bundle.size()] = {
                    sampler, &spot, density,
                    density / mixed * spot.weight / total_weight_ / static_cast<float>(passes_.rays)};
                bundle.add({to_eigen(spot.position), direction});
            }
            bundle.cast(surfaces_);
            for (std::size_t k = 0; k < bundle.size(); ++k) add_ray(bundle[k], launches[k]);
        }
    }

    /// The weights against light samples take every ray as cosine-distributed: they need only sum to 1.
    void add_ray(const Arrival& arrival, Launch& launch) {
        const Departure from{arrival.ray.origin, to_eigen(launch.spot->normal), &surfaces_.tracer.lights().for_surfaces,
                             launch.density};
        const float weight = pi * launch.share;
        Color read = Color::Zero();
        const Color own =
            reader_.follow(arrival, from, launch.sampler, [&](std::uint32_t cell, LightPart part, const Color& albedo) {
                if (makes_links()) {
                    link(cell, albedo * weight);
                } else {
                    read += albedo * to_eigen(light_[part][cell][half_]);
                }
            });
        const float radiance = mean(own + read);
        if (!std::isfinite(radiance)) return;
        exact_ += own * weight;
        cached_ += read * weight;
        if (radiance_scale_ > 0 && radiance > notable_radiance * radiance_scale_)
            out_.finds.push_back({to_vec3(arrival.point()), std::min(1.0f, launch.share * radiance / radiance_scale_)});
    }

    void link(std::uint32_t cell, const Color& weight) {
        const auto known = std::find_if(out_.links.begin() + static_cast<std::ptrdiff_t>(first_link_), out_.links.end(),
                                        [&](const Link& other) { return other.cell == cell; });
        Link& entry = known != out_.links.end() ? *known : out_.links.emplace_back(Link{cell});
        entry.weight = encode_rgb9e5(decode_rgb9e5(entry.weight) + to_rgb(weight * link_scale));
    }

    const SurfaceLight& surfaces_;
    const HalfLights& light_;
    Passes passes_;
    RegionSample& out_;
    CellReader reader_;
    std::uint64_t seed_;
    std::array<std::vector<const Spot*>, 2> spots_;
    float radiance_scale_ = 0;
    SphereGuide guide_;
    std::uint32_t guided_passes_ = 0;

    // Of the half under way.
    int half_ = 0;
    float total_weight_ = 0;
    std::size_t first_link_ = 0;
    Color exact_, cached_;
};

/// From one cell of a region, another in each round.
void add_glimpses(const SurfaceLight& surfaces, CellMap::Range cells, std::uint64_t seed, std::vector<Find>& finds,
                  std::uint64_t& rays) {
    Color irradiance = Color::Zero();
    for (std::uint32_t i = cells.first; i < cells.last; ++i)
        irradiance +=
            to_eigen(surfaces.light[i][indirect_light].irradiance) / static_cast<float>(cells.last - cells.first);
    CellReader reader(surfaces, 0);
    reader.expect(irradiance);
    seed = mix_seed(seed, cells.first);
    const Cell& cell = surfaces.map.cells()[cells.first + seed % (cells.last - cells.first)];
    const Departure from{to_eigen(cell.anchor), to_eigen(cell.normal), &surfaces.tracer.lights().for_surfaces, 1 / pi};
    const float radiance = std::max(0.0f, mean(irradiance)) / pi;
    for (const Glimpse& glimpse : glimpse_patches(reader, from, radiance, seed)) {
        const float light = glimpse_emphasis * glimpse.share * glimpse.radiance;
        finds.push_back({to_vec3(glimpse.point), light / std::max(radiance, light)});
    }
    rays += reader.context.rays;
}

}  // namespace

Bytes RegionSample::to_bytes() const {
    ByteWriter out;
    out.write(std::array<std::uint64_t, 4>{halves.size(), links.size(), finds.size(), rays});
    out.write_array(halves);
    out.write_array(links);
    out.write_array(finds);
    return out.take();
}

RegionSample RegionSample::from_bytes(std::span<const std::byte> bytes) {
    ByteReader in(bytes);
    const auto sizes = in.read<std::array<std::uint64_t, 4>>();
    return {in.read_array<HalfSample>(sizes[0]), in.read_array<Link>(sizes[1]), in.read_array<Find>(sizes[2]),
            sizes[3]};
}

RegionSample sample_cells(const SurfaceLight& surfaces, const HalfLights& light, CellMap::Range cells,
                          const RegionPlan& plan) {
    RegionSample sample;
    std::vector<Find> finds(plan.finds.begin(), plan.finds.end());
    if (!surfaces.light.empty() && cells.first < cells.last)
        add_glimpses(surfaces, cells, plan.seed, finds, sample.rays);
    for (std::uint32_t i = cells.first; i < cells.last; ++i)
        CellSampler(surfaces, light, i, {plan.passes, plan.seed, finds}, sample).run();
    for (Find& find : sample.finds) find.weight /= static_cast<float>(sample.halves.size());
    thin_out(sample.finds, finds_per_region, unit_float(mix_seed(plan.seed, cells.first)));
    return sample;
}

}  // namespace libprobe::bake
