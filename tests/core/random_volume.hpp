#pragma once

// Volumes with arbitrary contents, which need no baker.

#include <bit>
#include <random>

#include "core/baked_level.hpp"
#include "core/volume.hpp"

namespace libprobe::test {

inline float uniform(std::mt19937& random, float low, float high) {
    return std::uniform_real_distribution(low, high)(random);
}

inline Vec3 point_in(std::mt19937& random, const Box& box, float margin = 0) {
    Vec3 point;
    for (int axis = 0; axis < 3; ++axis) point[axis] = uniform(random, box.min[axis] - margin, box.max[axis] + margin);
    return point;
}

inline Reach random_reach(std::mt19937& random) {
    const auto between = [&](int limit) { return std::uniform_int_distribution(-limit, limit)(random); };
    Reach reach{};
    for (std::uint32_t& plane : reach.planes) {
        plane = ReachPlane{{between(63), between(63), between(63)}, between(200), between(1) == 0}.pack();
    }
    return reach;
}

/// Every cell is guarded, a fifth of the probes are invalid, and some are moved or have extra probes.
inline std::shared_ptr<LeakData> random_leak_data(std::mt19937& random, std::uint32_t probes) {
    auto leak = std::make_shared<LeakData>(LeakData{.sharpness = 0.05f});
    for (std::uint32_t i = 0; i < probes; ++i) {
        if (i % LeakData::block_size == 0) leak->windows.push_back(i);
        leak->reaches.push_back(random() % 5 ? random_reach(random) : Reach::nowhere());
        leak->slots.push_back(i % LeakData::block_size | LeakData::guarded | LeakData::has_extras);
        if (random() % 4 == 0) leak->moved.push_back({i, {10, -20, 30}});
        for (int n = static_cast<int>(random() % 6) - 3; n > 0; --n)
            leak->extras.push_back({{i, {5, 6, 7}}, random_reach(random)});
    }
    return leak;
}

inline Volume random_volume(std::mt19937& random, const Grid& grid, bool packed, bool guarded) {
    Volume volume{.name = "hall", .layout{grid}};
    if (guarded) volume.layout.leak = random_leak_data(random, static_cast<std::uint32_t>(grid.size()));
    auto codebooks = std::make_shared<Codebooks>();
    for (std::size_t row = 0; row < 8; ++row) {
        codebooks->brightness[row] = static_cast<float>(row);
        // Band 0 is near 1, as in a real probe, and all else is small enough not to wrap.
        for (auto& book : codebooks->patterns) {
            for (std::uint32_t& word : book[row].words) word = (1U << 28) + (random() >> 5);
        }
    }
    for (std::size_t i = 0; i < volume.layout.probe_count(); ++i) {
        const std::uint32_t word = (random() & 0x07070707) | 1;
        packed ? volume.light.words.push_back(word) : volume.light.floats.push_back(unpack_probe(word, *codebooks));
    }
    if (packed) volume.light.codebooks = codebooks;
    return volume;
}

/// The same `radiance` from every direction, everywhere.
inline Volume uniform_volume(const Grid& grid, float radiance) {
    const float c0 = radiance / sh_y0;
    return {.layout{grid}, .light{.floats = std::vector(grid.size(), RadianceSh{{Rgb{c0, c0, c0}}})}};
}

inline BakedLevel level_of(const std::vector<Volume>& volumes) {
    BakedLevel level;
    for (const Volume& volume : volumes) level.volumes.push_back(std::make_shared<Volume>(volume));
    index_volumes(level);
    return level;
}

}  // namespace libprobe::test
