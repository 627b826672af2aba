#pragma once

#include "bricks/brick_store.hpp"
#include "bricks/refinement.hpp"
#include "bricks/size_ledger.hpp"
#include "receiver/probe_tracing.hpp"

namespace libprobe::bake {

/// Makes the bricks of one volume that it is told to: it guards, traces and stores their probes, for each source.
class BrickMaker {
public:
    /// Keeps references to `pass` and `grids`, which has the volume's traced grid for each source. `max_bytes` is for
    /// the bricks alone. `kept` is null unless the bake is incremental.
    BrickMaker(const LightPass& pass, std::size_t volume, std::span<const Volume> grids, std::uint64_t max_bytes,
               std::size_t most_floats, KeptBricks* kept);

    /// Returns which of them fit the budget. `light_to_come` is a sample of what later bricks will hold.
    [[nodiscard]] std::vector<bool> make(std::span<const BrickOrder> orders,
                                         const std::function<std::vector<RadianceSh>()>& light_to_come);

    /// Makes the bricks of the last bake again, and returns those that fit, from coarse to fine.
    [[nodiscard]] std::vector<BrickKey> restore();

    [[nodiscard]] const BrickStore& store(std::uint32_t source) const { return stores_[source]; }
    [[nodiscard]] std::uint64_t rays() const { return rays_; }
    [[nodiscard]] std::uint64_t max_bytes() const { return ledger_.budget(); }

    /// For each source that the pass stores. `report` is completed with what it knows.
    [[nodiscard]] std::vector<Refined> finish(const AdaptiveReport& report) &&;

private:
    [[nodiscard]] bool is_valid(std::size_t id) const { return stores_[0].probes[id].reach != Reach::nowhere(); }
    [[nodiscard]] std::uint32_t coarser_twin(const BrickKey& probe, const ProbeGuard& guard) const;
    /// The light of the entries that have none yet, for each source.
    [[nodiscard]] std::vector<VolumeLight> trace(std::span<const BrickKey> probes,
                                                 const std::vector<bool>& are_enclosed);
    void fill_buried(const BrickOrder& order, std::uint32_t source, VolumeLight& light,
                     std::vector<bool>& is_filled) const;
    void repack();
    void start_packing(const std::vector<RadianceSh>& light_to_come);
    void pack(const VolumeLight& light);

    const LightPass& pass_;
    const BrickPlan& plan_;
    std::span<const Volume> grids_;
    Space space_;
    std::uint64_t seed_;
    std::size_t most_floats_;
    KeptBricks* kept_;
    // For each probe of the stores.
    std::vector<std::uint8_t> levels_;
    std::vector<float> noise_;  ///< Of its noisiest source.
    ProbeTracer tracer_;
    std::vector<BrickStore> stores_;  ///< For each source. They differ only in their light.
    BrickGuard guard_;
    SizeLedger ledger_;
    std::optional<ProbePacker> packer_;  ///< Only for a level with no light groups.
    QuantizationError quantization_;
    BySource<ErrorTally> tallies_;
    std::uint64_t rays_ = 0;
};

}  // namespace libprobe::bake
