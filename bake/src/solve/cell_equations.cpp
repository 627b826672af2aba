#include "solve/cell_equations.hpp"

#include "core/rgb9e5.hpp"

namespace libprobe::bake {
namespace {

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

Stages CellEquations::allocate() {
    const std::size_t cells = map_.cells().size();
    equations_.reserve(cells);
    light_.reserve(cells);
    while (equations_.size() < cells) {
        equations_.resize(std::min(equations_.size() + cells_per_pause, cells));
        light_.resize(equations_.size());
        co_yield Stages::pause();
    }
}

void CellEquations::absorb(std::size_t region, const RegionSample& sample, std::uint32_t source, std::uint32_t sources,
                           const Shares& shares, float max_albedo) {
    const bool is_first = !sample.link_counts.empty();
    if (is_first) links_[region] = sample.links;
    std::uint32_t links = 0;
    for (std::size_t i = 0; i < sample.halves.size() / sources; ++i) {
        const HalfSample& half = sample.halves[i * sources + source];
        Equation& equation = equations_[map_.region(region).first + i / 2][i % 2];
        Color constant = to_eigen(half.gathered);
        if (is_first) {
            equation.first_link = links;
            equation.last_link = links += sample.link_counts[i];
            limit_links(std::span(links_[region]).subspan(equation.first_link, sample.link_counts[i]), max_albedo);
        } else {
            constant -= to_eigen(linked_light(region, equation, light_, static_cast<int>(i % 2)));
        }
        equation.direct = blended(equation.direct, to_eigen(half.direct), shares[from_lights]);
        equation.constant = blended(equation.constant, constant, shares[from_rays]);
    }
}

Stages CellEquations::solve() {
    return sweep(light_, false);
}

/// One link to a far brighter cell would pass on that cell's every tremor. Any links are right, so long as they do not
/// depend on this half's own noise, and so the other half decides.
void CellEquations::weaken_links_to_bright_cells(std::size_t region) {
    constexpr float most_contrast = 3;
    const auto [first, last] = map_.region(region);
    for (std::uint32_t cell = first; cell < last; ++cell) {
        for (int half = 0; half < 2; ++half) {
            const auto lux = [&](std::uint32_t i) { return mean(to_eigen(light_[i][1 - half])); };
            for (std::uint32_t i = equations_[cell][half].first_link; i < equations_[cell][half].last_link; ++i) {
                Link& link = links_[region][i];
                if (const float limit = most_contrast * lux(cell); lux(link.cell) > limit)
                    link.weight = encode_rgb9e5(decode_rgb9e5(link.weight) * (limit / lux(link.cell)));
            }
        }
    }
}

Rgb CellEquations::linked_light(std::size_t region, const Equation& equation, const HalfLight& light, int half) const {
    Rgb sum;
    for (const Link& link :
         std::span(links_[region]).subspan(equation.first_link, equation.last_link - equation.first_link))
        sum = sum + decode_rgb9e5(link.weight) * light[link.cell][half];
    return sum * (1 / link_scale);
}

void CellEquations::share_among_families(CellMap::Range cells, HalfLight& light) const {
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

double CellEquations::sweep_region(std::size_t region, HalfLight& light, bool is_coarse, HalfLight& before) const {
    const auto [first, last] = map_.region(region);
    before.assign(light.begin() + first, light.begin() + last);
    for (std::uint32_t cell = first; cell < last; ++cell) {
        for (int half = 0; half < 2; ++half) {
            const Equation& equation = equations_[cell][half];
            light[cell][half] =
                equation.constant + linked_light(region, equation, light, half) + (is_coarse ? Rgb{} : equation.direct);
        }
    }
    if (is_coarse) share_among_families({first, last}, light);
    double moved = 0, total = 0;
    for (std::uint32_t cell = first; cell < last; ++cell) {
        for (int half = 0; half < 2 && is_coarse; ++half) light[cell][half] = light[cell][half] + direct(cell, half);
        const Color now = to_eigen(light[cell][0] + light[cell][1]);
        moved += (now - to_eigen(before[cell - first][0] + before[cell - first][1])).abs().sum();
        total += now.abs().sum();
    }
    return total > 0 ? moved / total : 0;
}

/// Gauss-Seidel. The changes shrink by a steady ratio q, so those still to come add up to q / (1 - q) of the last.
/// Each is relative to its own region, lest a bright courtyard end the sweeps of a dim hall.
Stages CellEquations::sweep(HalfLight& light, bool is_coarse) const {
    constexpr double tolerance = 1e-3;
    HalfLight before;
    double last_change = infinity;
    for (int pass = 0; pass < most_sweeps; ++pass) {
        double change = 0;  // In the region where it is largest.
        for (std::size_t region = 0; region < links_.size(); ++region) {
            change = std::max(change, sweep_region(region, light, is_coarse, before));
            if (region % regions_per_pause == 0) co_yield Stages::pause();
        }
        const double ratio = std::min(change / last_change, 0.99);
        if (pass > 0 && !(change * ratio / (1 - ratio) > tolerance) && change < 10 * tolerance) break;
        last_change = change;
    }
}

/// The bias of a cell is the covariance of the light with the readers' view across it, which grows as the square of
/// its width. So cells of twice the width add three times the bias that is there (Richardson extrapolation).
Stages CellEquations::measure_bias(std::span<CellError> errors, std::uint32_t source, std::size_t sources) const {
    HalfLight coarse = light_;
    co_yield sweep(coarse, true);
    HalfLight shared = coarse;
    for (std::size_t region = 0; region < links_.size(); ++region) share_among_families(map_.region(region), shared);
    for (std::uint32_t cell = 0; cell < light_.size(); ++cell) {
        const auto lux = [](const Rgb& rgb) { return mean(to_eigen(rgb)); };
        const std::array own{lux(whole(cell, 0)), lux(whole(cell, 1))};
        CellError& error = errors[cell * sources + source];
        for (int half = 0; half < 2; ++half) {
            error.indirect.bias[half] = (lux(coarse[cell][half]) - own[half]) / 3;
            // Where its family would outshine a cell, rays would sample the lights themselves.
            const bool is_shared = lux(shared[cell][half]) < outshining * (own[0] + own[1]) / 2;
            error.whole.bias[half] = is_shared ? (lux(shared[cell][half]) - own[half]) / 3 : error.indirect.bias[half];
        }
    }
}

}  // namespace libprobe::bake
