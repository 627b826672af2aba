#pragma once

#include "guiding/sphere_guide.hpp"

namespace libprobe::bake {

/// What the texels of a patch learn of where their light comes from. A run takes after the runs just before it, which
/// lie beside it and look past the same things, and after the earlier rounds of the whole patch.
class PatchFinds {
public:
    explicit PatchFinds(std::vector<Find> earlier) : earlier_(std::move(earlier)) {}

    [[nodiscard]] std::vector<Find> for_next_run() const {
        return blend(earlier_, recent_, runs_ > 0 ? recent_say : 0);
    }

    /// `found` are those of `finders` texels. `u` is in [0, 1).
    void add_run(std::vector<Find> found, std::uint32_t finders, float u) {
        if (finders == 0) return;
        std::erase_if(found, [](const Find& find) { return !std::isnormal(find.weight); });
        thin_out(found, most_recent / 2, u);
        for (Find& find : found) find.weight /= static_cast<float>(finders);
        round_.insert(round_.end(), found.begin(), found.end());
        ++runs_;
        recent_ = blend(recent_, found, std::max(last_run_say, 1.0f / static_cast<float>(runs_)));
        thin_out(recent_, most_recent, u);
    }

    [[nodiscard]] std::vector<Find> for_next_round(float u) && {
        for (Find& find : round_) find.weight /= static_cast<float>(runs_);
        std::vector<Find> all = blend(earlier_, round_, runs_ > 0 ? last_round_say : 0);
        thin_out(all, most_kept, u);
        return all;
    }

private:
    static constexpr std::size_t most_recent = 512, most_kept = 512;
    /// Shares of the weight: of the recent runs in a guide, of the last among those, and of the last round among all.
    static constexpr float recent_say = 0.6f, last_run_say = 0.2f, last_round_say = 0.65f;

    static std::vector<Find> blend(std::span<const Find> a, std::span<const Find> b, float share_of_b) {
        std::vector<Find> both;
        both.reserve(a.size() + b.size());
        for (const Find& find : a) both.push_back({find.point, find.weight * (1 - share_of_b)});
        for (const Find& find : b) both.push_back({find.point, find.weight * share_of_b});
        return both;
    }

    std::vector<Find> earlier_, recent_, round_;
    std::uint32_t runs_ = 0;
};

}  // namespace libprobe::bake
