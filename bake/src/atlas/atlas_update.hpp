#pragma once

#include "atlas/refit.hpp"

namespace libprobe::bake {

/// How a level differs from the one that an atlas was made for.
struct AtlasEdit {
    const Scene& old_scene;
    /// For each instance: the one that it was, if it has kept its shape; and a hash of that shape.
    std::span<const std::optional<std::uint32_t>> earlier;
    std::span<const std::uint64_t> shapes;
    Reshaping reshaping;
};

/// The atlas of the edited level. All charts of `old` that still serve stay where they are, and the others take free
/// room. `old` needs no list of charts. Throws Error past the limits.
[[nodiscard]] Atlas update_atlas(const Atlas& old, const AtlasEdit& edit, const Space& space, Scheduler& scheduler);

}  // namespace libprobe::bake
