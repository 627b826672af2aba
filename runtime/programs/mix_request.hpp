#pragma once

// The flags --groups and --hour, which probe-query, probe-export and probe-view share.

#include <optional>
#include <string>

#include "libprobe/runtime/light_mix.hpp"

namespace libprobe {

struct MixRequest {
    std::string groups;
    std::optional<float> hour;

    /// `App` is CLI::App, whose header is slow to compile.
    template <class App>
    void declare(App& app) {
        app.add_option("--groups", groups, "Weights of light groups, such as day=0.3,cellar=1:0.5:0,room*=0");
        app.add_option("--hour", hour, "The time of day, from 0 to 24, in a bake that has one");
    }

    [[nodiscard]] bool empty() const { return groups.empty() && !hour; }
    /// The hour comes first. Throws std::runtime_error, which names `file`.
    void apply(runtime::LightMix& mix, std::string_view file) const;
    /// The light in that mix, or `baked` itself if nothing is asked.
    [[nodiscard]] runtime::ProbeSet applied(const runtime::ProbeSet& baked, std::string_view file) const;
};

}  // namespace libprobe
