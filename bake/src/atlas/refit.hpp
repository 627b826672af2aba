#pragma once

// Whether the charts that a rebake keeps still suit where they stand.

#include "atlas/atlas.hpp"
#include "atlas/grading.hpp"
#include "math/region.hpp"

namespace libprobe::bake {

/// Where surfaces have come or gone.
struct Reshaping {
    const Geometry& before;
    const Region& region;
    const std::vector<bool>& is_changed;  ///< For each instance of the level as it is now.
};

/// What takes the place of a chart.
struct Refit {
    bool keeps_chart = true;
    std::vector<LaidChart> added;

    static void transfer(auto& archive, auto& self) { archive(self.keeps_chart, self.added); }
};

/// A chart is replaced if a thin wall has come to stand on it, if it was hidden and has come to light, or if it has
/// large texels and something now casts a shadow on them. A sheet gets a back once that can be seen.
class ChartRefitter {
public:
    /// Keeps references to `atlas`, for its measures, and to what `change` refers to.
    ChartRefitter(const Space& space, const Atlas& atlas, const Reshaping& change);

    /// One chart, where it stands and stood.
    struct Subject {
        const LaidChart& laid;
        float texel_size;  ///< Of its object.
        std::uint32_t instance, old_instance;
        bool lacks_back;
    };
    [[nodiscard]] Refit refit(const Subject& subject) const;
    /// Metres from a chart within which a change can matter to it.
    [[nodiscard]] float reach_of(const LaidChart& laid, float texel_size) const;

private:
    /// Empty unless the chart needs smaller texels. `whole` is the chart in those of its object.
    [[nodiscard]] std::vector<GradedChart> regrade(const Subject& subject, const Chart& whole, bool is_touched) const;
    [[nodiscard]] bool has_come_to_light(const Subject& subject, const Chart& whole, bool is_back) const;
    void add_cut(const Subject& subject, const GradedChart& part, bool is_back, std::vector<LaidChart>& charts) const;

    Space space_, before_;
    const Atlas& atlas_;
    Reshaping change_;
    std::vector<bool> is_structure_, is_new_structure_;
};

}  // namespace libprobe::bake
