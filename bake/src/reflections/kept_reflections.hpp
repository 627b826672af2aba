#pragma once

#include "receiver/receiver.hpp"
#include "reflections/reflections.hpp"
#include "reflections/view_change.hpp"

namespace libprobe::bake {

/// How a rebake knows the cubemap of one source at one probe.
struct CubemapName {
    CubemapName(const LightPass& pass, const ReflectionPlacement& probe, std::uint32_t source_of_pass,
                bool is_full_size);

    std::string text;
    Vec3 position;
    std::uint32_t source;
};

/// The reflection probes, from one bake to the next. The rough levels of a cubemap are filtered again whenever any of
/// its blocks is traced.
class KeptReflections {
public:
    explicit KeptReflections(const BakeContext& bake);

    /// Those that the baker chose last time, unless the edit may have changed the rooms. Then `choose()`.
    [[nodiscard]] std::vector<ReflectionPlacement> placements(
        const std::function<std::vector<ReflectionPlacement>()>& choose);

    /// What is left of a cubemap.
    struct Kept {
        Bytes bytes;  ///< Empty if it has none.
        std::bitset<KeptView::blocks> blocks;
    };
    [[nodiscard]] std::vector<Kept> keep(const LightPass& pass, std::span<const CubemapName> names);
    /// For each that is not kept whole.
    void replace(const CubemapName& name, std::span<const std::byte> bytes);
    void save();

private:
    struct State {
        float target = infinity;  ///< As in a ClusterLight.
        BlockValues drifts{};
    };

    [[nodiscard]] std::bitset<KeptView::blocks> blocks_to_keep(const State& state) const;

    const BakeContext& bake_;
    Rebake& rebake_;
    std::map<std::string, State> last_, next_;
};

}  // namespace libprobe::bake
