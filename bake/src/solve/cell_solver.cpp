#include "solve/cell_solver.hpp"

#include "guiding/light_survey.hpp"

namespace libprobe::bake {

CellSolver::CellSolver(const LitLevel& level, const CellMap& map, std::uint64_t seed)
    : level_(level),
      map_(map),
      seed_(seed),
      equations_(level.sources, CellEquations(map)),
      training_(map.region_count()) {}

Stages CellSolver::start() {
    photon_lux_.assign(map_.cells().size() * level_.sources, 0);
    for (std::uint32_t source = 0; source < level_.sources; ++source) {
        co_yield equations_[source].allocate();
        co_yield send_photons(source);
    }
    // This round cannot tell which direct light is too bright to be read from a cell, so the next takes its place.
    co_yield run_round({1, 1}, 0);
    for (std::size_t region = 0; region < map_.region_count(); ++region) {
        for (CellEquations& equations : equations_) equations.weaken_links_to_bright_cells(region);
        if (region % regions_per_pause == 0) co_yield Stages::pause();
    }
}

/// A narrow beam, or the sun through a small hole, may fall between the samples of a cell. Photons find it.
Stages CellSolver::send_photons(std::uint32_t source) {
    struct Landing {
        std::uint32_t cell;
        float lux;
    };
    constexpr std::uint32_t per_task = 64, fewest_tasks = 256;
    const auto tasks = std::max<std::uint32_t>(fewest_tasks, map_.cells().size() / per_task);
    LightSet sampled = level_.tracers[source]->lights().for_surfaces;
    if (!sampled.sky->is_sampled()) sampled.sky = std::make_shared<SkyLight>(Sky());
    std::vector<std::vector<Landing>> landings;
    co_yield list_stage(solve_stage, landings, sampled.is_empty() ? 0 : tasks, [&](std::size_t task) {
        const auto first = static_cast<std::uint32_t>(task * per_task);
        std::vector<Landing> found;
        for (const LitPoint& point :
             survey_light(level_.geometry(), sampled, {tasks * per_task, first, first + per_task, 1})) {
            const CellMap::Range near = map_.candidates(point.position, point.normal);
            for (std::uint32_t i = near.first; i < near.last; ++i) {
                const Cell& cell = map_.cells()[i];
                if ((to_eigen(cell.anchor) - point.position).norm() < cell.radius)
                    found.push_back({i, point.flux / (cell.radius * cell.radius)});
            }
        }
        return found;
    });
    for (const std::vector<Landing>& some : landings) {
        for (const auto& [cell, lux] : some) photon_lux_[std::size_t{cell} * level_.sources + source] += lux;
    }
}

Stages CellSolver::refine(std::uint32_t passes) {
    seed_ = mix_seed(seed_, 0);
    const bool is_noisy =
        std::ranges::any_of(std::span(level_.tracers).first(level_.sources),
                            [](const Tracer* tracer) { return tracer->lights().for_surfaces.is_noisy(); });
    // Later rounds are better guided and also read a better solution, so they weigh more than those of other sites.
    co_yield run_round({passes, is_noisy ? passes : 0},
                       static_cast<float>(passes) * static_cast<float>(passes_ + passes));
}

Stages CellSolver::run_round(Passes passes, float weight) {
    passes_ += passes.rays;
    weights_ = {weights_[from_rays] + weight, weights_[from_lights] + static_cast<float>(passes.lights)};
    const CellEquations::Shares shares{weight > 0 ? weight / weights_[from_rays] : 1,
                                       static_cast<float>(passes.lights) / weights_[from_lights]};
    const auto with_half = [&](int half) {
        return level_.with({&map_, lights_[half].empty() ? nullptr : lights_[half].data(), nullptr, level_.sources});
    };
    const std::array halves{with_half(0), with_half(1)};
    // A result changes only its own region's equations and training samples, which no other task reads.
    Stage stage{solve_stage, map_.region_count()};
    stage.run = [&](std::size_t i) {
        return sample_cells(halves, map_.region(i), passes, training_[i], seed_).to_bytes();
    };
    stage.accept = [&](std::size_t i, std::span<const std::byte> result) {
        RegionSample sample = RegionSample::from_bytes(result);
        for (std::uint32_t source = 0; source < level_.sources; ++source)
            equations_[source].absorb(i, sample, source, level_.sources, shares, level_.geometry().max_albedo());
        training_[i] = std::move(sample.training);
        rays_ += sample.rays;
    };
    co_yield std::move(stage);

    for (CellEquations& equations : equations_) co_yield equations.solve();
    for (std::vector<CellLight>& table : lights_) table.reserve(photon_lux_.size());
    for (std::size_t region = 0; region < map_.region_count(); ++region) {
        const CellMap::Range cells = map_.region(region);
        for (std::vector<CellLight>& table : lights_)
            table.resize(std::max(table.size(), std::size_t{cells.last} * level_.sources));
        for (std::uint32_t source = 0; source < level_.sources; ++source) publish(cells, source);
        if (region % regions_per_pause == 0) co_yield Stages::pause();
    }
}

void CellSolver::publish(CellMap::Range cells, std::uint32_t source) {
    const CellEquations& solved = equations_[source];
    const auto entry = [&](std::uint32_t cell) { return std::size_t{cell} * level_.sources + source; };
    // The edge of a patch of sun that one cell of a family holds may run on into any of the others. Photons are too
    // rough to tell more than that the samples have missed a beam.
    constexpr float missed_beam = 8;
    std::vector<std::pair<float, float>> ranges(cells.last - cells.first, {infinity, 0});
    for (std::uint32_t cell = cells.first; cell < cells.last; ++cell) {
        auto& [least, most] = ranges[map_.cells()[cell].leader - cells.first];
        const float even = mean(to_eigen(solved.direct(cell, 0))), odd = mean(to_eigen(solved.direct(cell, 1)));
        const float photons = photon_lux_[entry(cell)];
        least = std::min({least, even, odd});
        most = std::max({most, even, odd, photons > missed_beam * std::max(even, odd) ? photons : 0});
    }
    for (std::uint32_t cell = cells.first; cell < cells.last; ++cell) {
        const auto [least, most] = ranges[map_.cells()[cell].leader - cells.first];
        for (int half = 0; half < 2; ++half) {
            lights_[half][entry(cell)] = {
                solved.whole(cell, half),
                to_rgb(to_eigen(solved.whole(cell, half)) - to_eigen(solved.direct(cell, half))), most - least};
        }
        const CellLight &even = lights_[0][entry(cell)], &odd = lights_[1][entry(cell)];
        lights_[both][entry(cell)] = {(even.whole + odd.whole) * 0.5f, (even.indirect + odd.indirect) * 0.5f,
                                      most - least};
    }
}

Stages CellSolver::measure_errors(bool with_bias) {
    errors_.reserve(photon_lux_.size());
    for (std::size_t i = 0; i < photon_lux_.size(); ++i) {
        const auto noise = [&](Rgb CellLight::*part) {
            return mean(to_eigen(lights_[0][i].*part) - to_eigen(lights_[1][i].*part)) / 2;
        };
        errors_.resize(std::max(errors_.size(), i + 1));
        errors_[i] = {{noise(&CellLight::whole)}, {noise(&CellLight::indirect)}};
        if (i % cells_per_pause == 0) co_yield Stages::pause();
    }
    for (std::uint32_t source = 0; source < level_.sources && with_bias; ++source)
        co_yield equations_[source].measure_bias(errors_, source, level_.sources);
}

}  // namespace libprobe::bake
