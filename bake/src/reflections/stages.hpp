#pragma once

#include <algorithm>
#include <vector>

#include "schedule/scheduler.hpp"

namespace libprobe::bake {

inline constexpr const char* reflection_trace_stage = "tracing reflections";
inline constexpr const char* reflection_filter_stage = "filtering reflections";

template <class Item>
Bytes items_to_bytes(const std::vector<Item>& items) {
    static_assert(std::is_trivially_copyable_v<Item>);
    const auto bytes = std::as_bytes(std::span(items));
    return {bytes.begin(), bytes.end()};
}

template <class Item>
std::vector<Item> bytes_to_items(std::span<const std::byte> bytes) {
    std::vector<Item> items(bytes.size() / sizeof(Item));
    if (!items.empty()) std::memcpy(items.data(), bytes.data(), bytes.size());
    return items;
}

/// Runs every stage of something that hands them out one by one.
template <class Staged>
void run_stages(Staged& staged, Scheduler& scheduler) {
    while (const auto stage = staged.next_stage()) scheduler.run(*stage);
}

}  // namespace libprobe::bake
