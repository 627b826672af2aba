#include "solve/cell_solver.hpp"

#include "core/rgb9e5.hpp"
#include "guiding/light_survey.hpp"

namespace libprobe::bake {
namespace {

constexpr std::size_t regions_per_pause = 32, cells_per_pause = 1024;
/// The most that the links of a cell pass on in all, and sweeps enough for that to die away.
constexpr float most_passed_on = 0.99f;
constexpr int most_sweeps = 1000;

/// Sweeps converge if each cell's links sum to less than 1. One ray that has survived a roulette may weigh more than
/// that, and in a small closed space it links a cell to itself: the light would grow with every sweep, until it
/// overflowed. Any links are right, as the later rounds make up for what they lack.
void limit_links(std::span<Link> links, float max_albedo) {
    Color sum = Color::Zero();
    for (const Link& link : links) sum += to_eigen(decode_rgb9e5(link.weight)) / link_scale;
    const float limit = std::min(most_passed_on, (1 + max_albedo) / 2);
    if (sum.maxCoeff() <= limit) return;
    for (Link& link : links) link.weight = encode_rgb9e5(decode_rgb9e5(link.weight) * (limit / sum.maxCoeff()));
}

Rgb blended(const Rgb& mean, const Color& sample, float share) {
    return to_rgb(to_eigen(mean) + (sample - to_eigen(mean)) * share);
}

}  // namespace

CellSolver::CellSolver(const Tracer& tracer, const CellMap& map, std::uint64_t seed)
    : tracer_(tracer), map_(map), seed_(seed), regions_(map.region_count()) {}

Stages CellSolver::start() {
    equations_.reserve(map_.cells().size());
    while (equations_.size() < map_.cells().size()) {
        equations_.resize(std::min(equations_.size() + cells_per_pause, map_.cells().size()));
        co_yield Stages::pause();
    }
    co_yield send_photons();
    // This round cannot tell which direct light is too bright to be read from a cell, so the next takes its place.
    co_yield run_round({1, 1}, 0);
    for (std::size_t i = 0; i < regions_.size(); ++i) {
        weaken_links_to_bright_cells(i);
        if (i % regions_per_pause == 0) co_yield Stages::pause();
    }
}

/// One link to a far brighter cell would pass on that cell's every tremor. Any links are right, so long as they do not
/// depend on this half's own noise, and so the other half decides.
void CellSolver::weaken_links_to_bright_cells(std::size_t region) {
    constexpr float most_contrast = 3;
    const auto [first, last] = map_.region(region);
    for (std::uint32_t cell = first; cell < last; ++cell) {
        for (int half = 0; half < 2; ++half) {
            const auto lux = [&](std::uint32_t i) { return mean(to_eigen(halves_[whole_light][i][1 - half])); };
            for (std::uint32_t i = equations_[cell][half].first_link; i < equations_[cell][half].last_link; ++i) {
                Link& link = regions_[region].links[i];
                if (const float limit = most_contrast * lux(cell); lux(link.cell) > limit)
                    link.weight = encode_rgb9e5(decode_rgb9e5(link.weight) * (limit / lux(link.cell)));
            }
        }
    }
}

/// A narrow beam, or the sun through a small hole, may fall between the spots of a cell. Photons find it.
Stages CellSolver::send_photons() {
    struct Landing {
        std::uint32_t cell;
        float lux;
    };
    constexpr std::uint32_t per_task = 64, fewest_tasks = 256;
    const auto tasks = std::max<std::uint32_t>(fewest_tasks, map_.cells().size() / per_task);
    LightSet sampled = tracer_.lights().for_surfaces;
    if (!sampled.sky->is_sampled()) sampled.sky = std::make_shared<SkyLight>(Sky());
    std::vector<std::vector<Landing>> landings;
    co_yield list_stage(solve_stage, landings, sampled.is_empty() ? 0 : tasks, [&](std::size_t task) {
        const auto first = static_cast<std::uint32_t>(task * per_task);
        std::vector<Landing> found;
        for (const LitPoint& point :
             survey_light(tracer_.geometry(), sampled, {tasks * per_task, first, first + per_task, 1})) {
            const CellMap::Range near = map_.candidates(point.position, point.normal);
            for (std::uint32_t i = near.first; i < near.last; ++i) {
                const Cell& cell = map_.cells()[i];
                if ((to_eigen(cell.anchor) - point.position).norm() < cell.radius)
                    found.push_back({i, point.flux / (cell.radius * cell.radius)});
            }
        }
        return found;
    });
    photon_lux_.assign(map_.cells().size(), 0);
    for (const std::vector<Landing>& some : landings) {
        for (const auto& [cell, lux] : some) photon_lux_[cell] += lux;
    }
}

/// The edge of a patch of sun that one cell of a family holds may run on into any of the others.
void CellSolver::note_possible_direct(CellMap::Range cells) {
    for (std::uint32_t i = cells.first; i < cells.last; ++i) {
        float& shared = light_[map_.cells()[i].leader].possible_direct;
        shared =
            std::max({shared, photon_lux_[i], mean(to_eigen(equations_[i][0].direct + equations_[i][1].direct)) / 2});
    }
    for (std::uint32_t i = cells.first; i < cells.last; ++i)
        light_[i].possible_direct = light_[map_.cells()[i].leader].possible_direct;
}

Stages CellSolver::refine(std::uint32_t passes) {
    seed_ = mix_seed(seed_, 0);
    // Later rounds are better guided and read a better solution, and so weigh more for each ray.
    const float weight = static_cast<float>(passes) * static_cast<float>(passes_ + passes);
    co_yield run_round({passes, tracer_.lights().for_surfaces.is_noisy() ? passes : 0}, weight);
}

Stages CellSolver::run_round(Passes passes, float weight) {
    passes_ += passes.rays;
    ray_weight_ += weight;
    light_weight_ += static_cast<float>(passes.lights);
    // A result changes only its own region and that region's equations, which no other task reads.
    Stage stage{solve_stage, regions_.size()};
    stage.run = [&](std::size_t i) {
        return sample_cells(surfaces(), halves_, map_.region(i), {passes, seed_, regions_[i].finds}).to_bytes();
    };
    stage.accept = [&](std::size_t i, std::span<const std::byte> result) {
        absorb(i, RegionSample::from_bytes(result), weight > 0 ? weight / ray_weight_ : 1,
               static_cast<float>(passes.lights) / light_weight_);
    };
    co_yield std::move(stage);

    halves_[whole_light].resize(equations_.size());
    co_yield sweep(halves_[whole_light], false);
    co_yield take_off_direct(halves_[whole_light], halves_[indirect_light]);
    light_.reserve(equations_.size());
    light_.clear();
    for (std::size_t i = 0; i < equations_.size(); ++i) {
        CellLight& light = light_.emplace_back();
        for (const LightPart part : {whole_light, indirect_light}) {
            const auto& [even, odd] = halves_[part][i];
            light[part] = {(even + odd) * 0.5f, mean(to_eigen(even) - to_eigen(odd)) / 2};
        }
        if (i % cells_per_pause == 0) co_yield Stages::pause();
    }
    for (std::size_t i = 0; i < regions_.size(); ++i) {
        note_possible_direct(map_.region(i));
        if (i % regions_per_pause == 0) co_yield Stages::pause();
    }
}

Stages CellSolver::take_off_direct(const HalfLight& whole, HalfLight& indirect) const {
    for (std::size_t i = 0; i < regions_.size(); ++i) {
        const auto [first, last] = map_.region(i);
        indirect.resize(std::max<std::size_t>(indirect.size(), last));
        for (std::uint32_t cell = first; cell < last; ++cell) {
            for (int half = 0; half < 2; ++half)
                indirect[cell][half] = to_rgb(to_eigen(whole[cell][half]) - to_eigen(equations_[cell][half].direct));
        }
        if (i % regions_per_pause == 0) co_yield Stages::pause();
    }
}

void CellSolver::absorb(std::size_t index, RegionSample sample, float ray_share, float light_share) {
    Region& region = regions_[index];
    const bool is_first = light_.empty();
    if (is_first) region.links = std::move(sample.links);
    std::uint32_t links = 0;
    for (std::size_t i = 0; i < sample.halves.size(); ++i) {
        const HalfSample& half = sample.halves[i];
        Equation& equation = equations_[map_.region(index).first + i / 2][i % 2];
        Color constant = to_eigen(half.exact + half.cached);
        if (!is_first) constant -= linked_light(region, equation, halves_[whole_light], static_cast<int>(i % 2));
        if (is_first) {
            equation.first_link = links;
            equation.last_link = links += half.links;
            limit_links(std::span(region.links).subspan(equation.first_link, half.links),
                        tracer_.geometry().max_albedo());
        }
        equation.direct = blended(equation.direct, to_eigen(half.direct), light_share);
        equation.constant = blended(equation.constant, constant, ray_share);
    }
    rays_ += sample.rays;

    for (Find& find : region.finds) find.weight *= 1 - ray_share;
    for (const Find& find : sample.finds) region.finds.push_back({find.point, find.weight * ray_share});
    thin_out(region.finds, finds_per_region, unit_float(mix_seed(seed_, index)));
}

Color CellSolver::linked_light(const Region& region, const Equation& equation, const HalfLight& light, int half) const {
    Rgb sum;
    for (std::uint32_t i = equation.first_link; i < equation.last_link; ++i)
        sum = sum + decode_rgb9e5(region.links[i].weight) * light[region.links[i].cell][half];
    return to_eigen(sum) / link_scale;
}

void CellSolver::share_among_families(CellMap::Range cells, HalfLight& light) const {
    const std::span<const Cell> all = map_.cells();
    for (std::uint32_t leader = cells.first; leader < cells.last; ++leader) {
        if (all[leader].leader != leader) continue;
        float total = 0;
        std::array<Rgb, 2> shared{};
        for (std::uint32_t i = leader; i < cells.last; ++i) {
            if (all[i].leader != leader) continue;
            total += all[i].importance;
            for (int half = 0; half < 2; ++half)
                shared[half] = blended(shared[half], to_eigen(light[i][half]), all[i].importance / total);
        }
        for (std::uint32_t i = leader; i < cells.last; ++i) {
            if (all[i].leader == leader) light[i] = shared;
        }
    }
}

/// Gauss-Seidel. The changes shrink by a steady ratio q, so those still to come add up to q / (1 - q) of the last.
/// Each is relative to its own cell, lest a bright courtyard end the sweeps of a dim hall.
Stages CellSolver::sweep(HalfLight& light, bool is_coarse) {
    constexpr double tolerance = 1e-3;
    HalfLight before;
    double last_change = infinity;
    for (int pass = 0; pass < most_sweeps; ++pass) {
        double change = 0;  // In the region where it is largest.
        for (std::size_t i = 0; i < regions_.size(); ++i) {
            const auto [first, last] = map_.region(i);
            before.assign(light.begin() + first, light.begin() + last);
            for (std::uint32_t cell = first; cell < last; ++cell) {
                for (int half = 0; half < 2; ++half) {
                    const Equation& equation = equations_[cell][half];
                    const Color linked = linked_light(regions_[i], equation, light, half);
                    light[cell][half] = equation.constant + to_rgb(linked) + (is_coarse ? Rgb{} : equation.direct);
                }
            }
            if (is_coarse) {
                share_among_families({first, last}, light);
                for (std::uint32_t cell = first; cell < last; ++cell) {
                    for (int half = 0; half < 2; ++half)
                        light[cell][half] = light[cell][half] + equations_[cell][half].direct;
                }
            }
            double moved = 0, total = 0;
            for (std::uint32_t cell = first; cell < last; ++cell) {
                const Color now = to_eigen(light[cell][0] + light[cell][1]);
                moved += (now - to_eigen(before[cell - first][0] + before[cell - first][1])).abs().sum();
                total += now.abs().sum();
            }
            if (total > 0) change = std::max(change, moved / total);
            if (i % regions_per_pause == 0) co_yield Stages::pause();
        }
        const double ratio = std::min(change / last_change, 0.99);
        if (pass > 0 && !(change * ratio / (1 - ratio) > tolerance) && change < 10 * tolerance) break;
        last_change = change;
    }
}

/// The bias of a cell is the covariance of the light with the readers' view across it, which grows as the square of
/// its width. So cells of twice the width add three times the bias that is there (Richardson extrapolation).
Stages CellSolver::measure_bias() {
    HalfLights coarse{halves_[whole_light]};
    co_yield sweep(coarse[whole_light], true);
    co_yield take_off_direct(coarse[whole_light], coarse[indirect_light]);
    HalfLight shared = coarse[whole_light];
    for (std::size_t i = 0; i < regions_.size(); ++i) share_among_families(map_.region(i), shared);
    for (std::size_t i = 0; i < light_.size(); ++i) {
        for (int half = 0; half < 2; ++half) {
            // Where its family would outshine a cell, rays would sample the lights themselves.
            if (mean(to_eigen(shared[i][half])) < outshining * mean(to_eigen(light_[i][whole_light].irradiance)))
                coarse[whole_light][i][half] = shared[i][half];
            for (const LightPart part : {whole_light, indirect_light})
                light_[i][part].bias[half] =
                    mean(to_eigen(coarse[part][i][half]) - to_eigen(halves_[part][i][half])) / 3;
        }
    }
}

}  // namespace libprobe::bake
