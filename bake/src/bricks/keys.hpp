#pragma once

#include <unordered_map>

#include "core/bricks.hpp"
#include "math/sampler.hpp"

namespace libprobe::bake {

[[nodiscard]] inline std::uint64_t key_seed(std::uint64_t seed, const BrickKey& key) {
    const auto pair = [](std::int32_t a, std::int32_t b) {
        return std::uint64_t{static_cast<std::uint32_t>(a)} << 32 | static_cast<std::uint32_t>(b);
    };
    return mix_seed(mix_seed(seed, pair(key.level, key.at[0])), pair(key.at[1], key.at[2]));
}

/// Names a probe of a volume, or one of its extra probes, in every bake. The level of the grid's is -1.
[[nodiscard]] inline std::uint64_t probe_hash(std::uint64_t volume, const BrickKey& probe,
                                              const std::array<std::int8_t, 3>& steps) {
    return key_seed(key_seed(volume, probe), {0, {steps[0], steps[1], steps[2]}});
}

struct KeyHash {
    std::size_t operator()(const BrickKey& key) const noexcept { return key_seed(0, key); }
};

template <class Value>
using KeyMap = std::unordered_map<BrickKey, Value, KeyHash>;

/// One of the eight bricks of the next finer level.
[[nodiscard]] inline BrickKey child_of(const BrickKey& brick, int child) {
    return {brick.level - 1,
            {2 * brick.at[0] + child % 2, 2 * brick.at[1] + child / 2 % 2, 2 * brick.at[2] + child / 4}};
}

/// Calls `visit(brick, index)` for each of the up to eight places for a brick that hold `probe`, until one returns
/// true.
template <class Visit>
bool any_holder(const BrickKey& probe, const Visit& visit) {
    for (unsigned below = 0; below < 8; ++below) {
        BrickKey brick{probe.level};
        std::int32_t index = 0;
        for (int axis = 2; axis >= 0 && index >= 0; --axis) {
            brick.at[axis] = (probe.at[axis] >> Brick::cell_bits) - static_cast<std::int32_t>(below >> axis & 1);
            const std::int32_t local = probe.at[axis] - Brick::cells * brick.at[axis];
            index = local <= Brick::cells ? Brick::side * index + local : -1;
        }
        if (index >= 0 && visit(brick, static_cast<std::uint32_t>(index))) return true;
    }
    return false;
}

}  // namespace libprobe::bake
