#pragma once

#include "core/mixing.hpp"

namespace libprobe {

/// Mixes the texels of one reflection probe from its layers. A switch redoes half a million of them for each probe, so
/// the loops run over one channel at a time and have fixed lengths, which compilers turn into vector instructions.
class CubemapMix {
public:
    /// Keeps references to all. It sets the scale of `probe`, and drops its blocks.
    CubemapMix(std::span<const CubemapLayer> layers, std::span<const Rgb> weights, ReflectionProbe& probe);

    /// `run` is one of the all_runs() of the probe's texels.
    void mix(const Run& run) const noexcept;

private:
    /// The texels of every level come in whole multiples of this.
    static constexpr std::size_t span = 128;
    using Sums = std::array<std::array<float, span>, 3>;

    /// One level of the sum of the smaller layers. Each face has a border of one texel from the faces beside it.
    struct FaintLevel {
        int size;
        std::vector<Rgb> texels;
    };

    /// Of the layers that have `resolution`, over the probe's scale.
    [[nodiscard]] Sums sum_layers(std::uint32_t resolution, std::size_t first) const noexcept;
    void sum_faint_layers(std::uint32_t resolution);
    void add_faint(std::size_t first, Sums& sums) const noexcept;

    std::span<const CubemapLayer> layers_;
    std::span<const Rgb> weights_;
    ReflectionProbe& probe_;
    std::vector<FaintLevel> faint_;  ///< Empty if no such layer is on.
};

}  // namespace libprobe
