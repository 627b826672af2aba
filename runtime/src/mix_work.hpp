#pragma once

#include <deque>
#include <functional>

#include "core/mixing.hpp"

namespace libprobe::runtime {

/// What is left to do for one mix, in pieces that are small beside a frame.
class MixWork {
public:
    using MixRun = std::function<void(const Run&)>;

    void add(std::vector<Run> runs, MixRun mix) {
        if (!runs.empty()) parts_.push_back({std::move(runs), std::move(mix)});
    }

    /// Takes what it does off `items`, and does one run at least. Returns whether all is done.
    bool advance(std::size_t& items) {
        for (bool is_first = true; !parts_.empty() && (is_first || items > 0); is_first = false) {
            Part& part = parts_.front();
            part.mix(part.runs.back());
            items -= std::min<std::size_t>(items, part.runs.back().count);
            part.runs.pop_back();
            if (part.runs.empty()) parts_.pop_front();
        }
        return parts_.empty();
    }

private:
    struct Part {
        std::vector<Run> runs;
        MixRun mix;
    };

    std::deque<Part> parts_;
};

/// A weight for each source of `groups`. A mix of another bake may have too few or too many.
[[nodiscard]] inline std::vector<Rgb> weights_for(const LightGroups& groups, std::span<const Rgb> mix) {
    std::vector<Rgb> weights = groups.weights;
    std::copy_n(mix.begin(), std::min(mix.size(), weights.size()) - 1, weights.begin());
    return weights;
}

}  // namespace libprobe::runtime
