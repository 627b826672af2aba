#pragma once

#include "libprobe/bake/bake.hpp"
#include "libprobe/snapshot.hpp"

namespace libprobe::viewer {

/// Each function loads the scene anew, since the viewer's own copy has more in it than a bake reads.
struct BakeInput {
    std::filesystem::path scene;
    bake::Settings settings;
    bake::Execution execution;
};

/// The file that probe-bake would write. The report's diagnostics include those of loading.
[[nodiscard]] bake::Baked bake_level(const BakeInput& input);

/// The warnings of `probe-bake --dry-run`, and those that `baked` has kept from its bake.
[[nodiscard]] std::vector<bake::Warning> examine_level(const BakeInput& input, const std::filesystem::path& baked);

/// Of `probe-bake --verify`, over one kind of points.
struct Accuracy {
    struct Place {
        Vec3 position;
        float error = 0, true_lux = 0, baked_lux = 0;
    };

    std::string where;
    std::size_t points = 0;
    float median = 0, p90 = 0;
    std::vector<Place> worst;
    bool are_all_wrong = false;  ///< The points were picked for their fault, so they have no median.
};

[[nodiscard]] std::vector<Accuracy> verify_level(const BakeInput& input, const Snapshot& baked, std::size_t points);

}  // namespace libprobe::viewer
