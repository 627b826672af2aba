#include "encode/brightness_levels.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

namespace libprobe::bake {
namespace {

constexpr float least_brightness = 1e-25f;  // Anything darker is black; its products would be denormal.
constexpr double bins_per_stop = 128;

struct BrightnessCluster {
    double stops = 0, weight = 0;
};

std::vector<BrightnessCluster> brightness_histogram(std::span<const RadianceSh> probes) {
    std::map<int, BrightnessCluster> bins;
    for (const RadianceSh& probe : probes) {
        const float brightness = brightness_of(probe);
        if (brightness == 0) continue;
        const double stops = std::log2(double{brightness});
        BrightnessCluster& bin = bins[static_cast<int>(std::floor(stops * bins_per_stop))];
        bin.stops += stops;
        ++bin.weight;
    }
    // The root keeps a rare brightness, such as that of the one probe beside a lamp, from being outvoted.
    std::vector<BrightnessCluster> clusters;
    clusters.reserve(bins.size());
    for (const auto& [index, bin] : bins) clusters.push_back({bin.stops / bin.weight, std::sqrt(bin.weight)});
    return clusters;
}

/// Ward's criterion: what merging adds to the weighted squared error.
double merge_cost(const BrightnessCluster& a, const BrightnessCluster& b) {
    return a.weight * b.weight / (a.weight + b.weight) * (b.stops - a.stops) * (b.stops - a.stops);
}

}  // namespace

float brightness_of(const RadianceSh& probe) {
    const float largest = std::max({probe.c[0].r, probe.c[0].g, probe.c[0].b});
    return largest >= least_brightness ? std::min(largest, Codebooks::max_brightness / 2) : 0;
}

BrightnessLevels fit_brightness_levels(std::span<const RadianceSh> probes, float dim, int spare_stops) {
    BrightnessLevels levels{};
    std::vector<BrightnessCluster> clusters = brightness_histogram(probes);
    constexpr double least_say = 1e-3;
    for (BrightnessCluster& cluster : clusters)
        cluster.weight *= std::clamp(std::pow(std::exp2(cluster.stops) / dim, 2), least_say, 1.0);
    constexpr int spares_per_stop = 8;
    for (int i = 0; i < spare_stops * spares_per_stop && !clusters.empty(); ++i) {
        clusters.insert(clusters.begin(), {clusters.front().stops - 1.0 / spares_per_stop, 1});
        const double above = clusters.back().stops + 1.0 / spares_per_stop;
        if (std::exp2(above) < Codebooks::max_brightness / 2) clusters.push_back({above, 1});
    }
    while (clusters.size() >= levels.size()) {
        auto best = clusters.begin();
        double least = merge_cost(best[0], best[1]);
        for (auto pair = best + 1; pair + 1 != clusters.end(); ++pair) {
            if (const double cost = merge_cost(pair[0], pair[1]); cost < least) {
                least = cost;
                best = pair;
            }
        }
        const double weight = best[0].weight + best[1].weight;
        best[0] = {(best[0].stops * best[0].weight + best[1].stops * best[1].weight) / weight, weight};
        clusters.erase(best + 1);
    }
    for (std::size_t i = 0; i < clusters.size(); ++i) levels[i + 1] = static_cast<float>(std::exp2(clusters[i].stops));
    return levels;
}

std::uint32_t nearest_level(const BrightnessLevels& levels, float brightness) {
    if (brightness == 0) return 0;
    const auto above = std::partition_point(levels.begin() + 1, levels.end(),
                                            [&](float level) { return level > 0 && level < brightness; });
    const auto index = static_cast<std::uint32_t>(above - levels.begin());
    if (above == levels.end() || *above == 0) return index - 1;
    return index > 1 && brightness / above[-1] < *above / brightness ? index - 1 : index;
}

}  // namespace libprobe::bake
