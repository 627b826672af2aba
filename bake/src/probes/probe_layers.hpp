#pragma once

#include "bricks/brick_union.hpp"
#include "encode/encode.hpp"
#include "probes/layer_packing.hpp"

namespace libprobe::bake {

/// The light probes of a level with light groups: takes the light of one source after another, and makes volumes that
/// hold the default mix and a layer for each.
class ProbeLayers {
public:
    /// Keeps references to all.
    ProbeLayers(const BakeContext& bake, std::span<const ProbeLayout> layouts, BakedGroups& groups);

    /// For one source of the pass. `grids` has the light at each site of each volume, and `refined` that of each
    /// adaptive one.
    void add(const LightPass& pass, std::uint32_t source, std::span<const VolumeLight> grids,
             std::vector<Refined> refined);

    /// Sets the volumes, and the bricks of each adaptive one.
    void encode(std::vector<EncodedVolume>& volumes, std::vector<Refined>& refined);

private:
    struct Traced {
        SourceProbes grids;
        std::vector<Refined> refined;
        std::optional<Bounds> zone;
    };

    /// Of the probes of a grid, or of the entries of a volume's bricks.
    struct Sums {
        VolumeLight by_default;
        VolumeLight alike;  ///< With each source as bright as any other.
    };

    [[nodiscard]] SourceProbes with_bricks(Traced traced) const;
    void add_to_sums(SourceProbes& probes);
    /// Of the probes of `part` that have these indices, in their order.
    [[nodiscard]] std::shared_ptr<const Layers> layers_of(std::uint32_t part, std::span<const std::uint32_t> indices);
    [[nodiscard]] Refined encode_bricks(std::size_t volume, float darkest_lux);

    BakeContext bake_;
    std::span<const ProbeLayout> layouts_;
    BakedGroups& groups_;
    std::vector<Traced> traced_;
    std::vector<std::optional<BrickUnion>> unions_;  ///< For each volume.
    std::vector<AdaptiveReport> reports_;            ///< The same.
    std::vector<Sums> sums_;                         ///< For each part, as in SourceProbes::Address.
    std::vector<SourceProbes> sources_;
};

}  // namespace libprobe::bake
