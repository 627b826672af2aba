#pragma once

#include "guard/guard.hpp"

namespace libprobe::bake {

/// Runs `guard(i, burials)` for each i below `count`, in tasks of probes that lie together and share a BurialMemory.
template <class Guard>
std::vector<GuardedProbe> guard_in_tasks(const Space& space, const char* name, std::size_t count, Scheduler& scheduler,
                                         const Guard& guard) {
    constexpr std::size_t probes_per_task = 64;
    std::vector<GuardedProbe> guarded(count);
    const auto run = [&](std::size_t task) {
        BurialMemory burials(space);
        std::vector<GuardedProbe> some;
        for (std::size_t i = task * probes_per_task; i < std::min(count, (task + 1) * probes_per_task); ++i)
            some.push_back(guard(i, burials));
        return items_to_bytes(some);
    };
    const auto accept = [&](std::size_t task, std::span<const std::byte> result) {
        std::ranges::copy(bytes_to_items<GuardedProbe>(result), &guarded[task * probes_per_task]);
    };
    scheduler.run({name, (count + probes_per_task - 1) / probes_per_task, run, accept});
    return guarded;
}

}  // namespace libprobe::bake
