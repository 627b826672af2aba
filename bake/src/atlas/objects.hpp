#pragma once

#include "libprobe/bake/bake.hpp"
#include "schedule/scheduler.hpp"
#include "unwrap/chart.hpp"

namespace libprobe::bake {

inline constexpr const char* unwrap_stage = "unwrapping";

/// The instances that share a rectangle of the atlas, such as the primitives of a glTF node.
struct Object {
    std::vector<std::uint32_t> instances;
    /// Into Objects::unwrapped, for each of them. Objects with the same list may share their coordinates.
    std::vector<std::uint32_t> unwrapped;
    float texel_size = 0;
    bool is_authored = false;  ///< It brings its own coordinates, and is not unwrapped.
    Transform charted;         ///< That of its first instance, when its charts were made.

    static void transfer(auto& archive, auto& self) {
        archive(self.instances, self.texel_size, self.is_authored, self.charted);
    }
};

struct Objects {
    float texel_size = 0;  ///< Of those that have none of their own.
    std::vector<Object> all;
    std::vector<std::vector<Chart>> unwrapped;  ///< A mesh, at one scale.
    std::vector<ProbeLit> left_to_probes;
};

/// For each instance, why it gets no lightmap at any size of texel, if that is so.
using Exemptions = std::vector<std::optional<ProbeLit::Reason>>;
[[nodiscard]] Exemptions find_exemptions(const Scene& scene);

/// Groups and unwraps all that gets a lightmap. `texel_size` is for instances that have none of their own.
[[nodiscard]] Objects unwrap_objects(const Scene& scene, const Exemptions& exemptions, float texel_size,
                                     Scheduler& scheduler);

/// Whether the same charts suit a mesh under both of two linear maps.
[[nodiscard]] bool is_alike(const Mesh& mesh, const Eigen::Matrix3f& a, const Eigen::Matrix3f& b);

/// Square metres.
[[nodiscard]] double surface_area(const Scene& scene, const Instance& instance);
/// About how many texels a chart takes with its gutter, if its own are `coarseness` times as wide.
[[nodiscard]] double texels_with_gutter(const Chart& chart, float coarseness = 1);

/// Throws Error past limits::lightmap_texels.
void check_texel_count(double texels);

}  // namespace libprobe::bake
