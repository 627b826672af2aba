#pragma once

#include <numeric>

#include "core/light_groups.hpp"
#include "core/random_bricks.hpp"
#include "core/rgb9e5.hpp"

namespace libprobe::test {

/// A street of 40 m with bricks, two reflection probes and light occlusion. The group "west" reaches the first third of
/// every grid and region, "east" the last half, and the light that is always on nothing. The default mix is unrelated.
inline BakedLevel grouped_street(std::mt19937& random) {
    const auto add_groups = [&](VolumeLight& light, const std::vector<std::uint32_t>& numbers) {
        const std::uint32_t count = *std::max_element(numbers.begin(), numbers.end()) + 1;
        Layers layers{{0, 1, 0, {2, 3, 4}}, {1, Layer::float_probe_words}};
        std::vector<std::uint32_t> stored, occlusion;
        for (std::uint32_t i = 0; i < count; ++i) {
            const auto word = stored.emplace_back(static_cast<std::uint32_t>(random()));
            if (i < count / 3 && word % 8 > 0) layers[0].append(i, std::array{word});
            const RadianceSh own{{{{uniform(random, 1, 2), 1, 2}, {0.1f, 0.2f, 0.3f}}}};
            if (i >= count / 2) layers[1].append(i, std::bit_cast<std::array<std::uint32_t, 12>>(own));
        }
        occlusion.reserve(numbers.size());
        for (const std::uint32_t number : numbers) occlusion.push_back(stored[number]);
        light.layers = std::make_shared<Layers>(layers);
        light.occlusion = std::make_shared<std::vector<std::uint32_t>>(occlusion);
    };
    const Grid grid{{{0, 0, 0.2f}, {40, 1.9f, 2.1f}}, {81, 5, 5}};
    Volume volume = with_random_bricks(random, random_volume(random, grid, true, true), {.guarded = true});
    std::vector<std::uint32_t> plain(volume.light.size());
    std::iota(plain.begin(), plain.end(), 0);
    add_groups(volume.light, plain);
    auto regions = volume.bricks->regions;
    for (auto& region : regions) {
        BrickRegion grouped = *region;
        add_groups(grouped.light, stored_numbers(grouped));
        region = std::make_shared<BrickRegion>(std::move(grouped));
    }
    volume.bricks = std::make_shared<Bricks>(volume.bricks->table, regions);

    const auto cubemap = [](std::uint32_t resolution, const Rgb& radiance) {
        ReflectionProbe probe{.position{5, 1, 1}, .resolution = resolution};
        probe.texels.assign(probe.level_offset(probe.levels()), encode_rgb9e5(radiance));
        probe.inverse_depths.resize(ReflectionProbe::depth_values);
        return probe;
    };
    BakedLevel level = level_of({volume});
    level.reflection_probes = {std::make_shared<ReflectionProbe>(cubemap(16, {9, 9, 9})),
                               std::make_shared<ReflectionProbe>(cubemap(16, {9, 9, 9}))};
    level.groups = std::make_shared<LightGroups>(LightGroups{
        .names{"west", "east"},
        .weights{{1, 1, 1}, {0.5f, 0.5f, 0.5f}, {1, 1, 1}},
        .codebooks{volume.light.codebooks},
        .cubemaps{{{0, 4, cubemap(16, {1, 2, 4})}, {1, 8, cubemap(16, {8, 0, 0})}}, {{1, 1, cubemap(16, {1, 1, 1})}}}});
    return level;
}

}  // namespace libprobe::test
