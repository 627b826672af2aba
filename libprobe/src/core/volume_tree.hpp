#pragma once

// Finds the few volumes of a level that matter at a point, however many there are.

#include <cstdint>
#include <vector>

#include "libprobe/types.hpp"

namespace libprobe {

struct BakedLevel;

/// Boxes within boxes, in the order of a depth-first walk, so that a search needs no stack.
struct VolumeTree {
    static constexpr std::uint32_t no_volume = ~0U;

    struct Node {
        Box box;                           ///< Of its volumes, with their fades.
        std::uint32_t next;                ///< The node after all that are below this one.
        std::uint32_t volume = no_volume;  ///< Of a leaf. Any other node has two below it, the first right after it.
    };

    std::vector<Node> nodes;
    std::vector<std::uint32_t> ranks;  ///< For each volume, how many are finer.
    bool has_borders = false;          ///< Whether every volume has one.
};

void index_volumes(BakedLevel& level);

}  // namespace libprobe
