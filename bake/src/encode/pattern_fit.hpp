#pragma once

#include <memory>
#include <span>

#include "encode/pattern_books.hpp"
#include "schedule/scheduler.hpp"

namespace libprobe::bake {

/// Books whose sums come near `patterns`. Each is first fitted by k-means to what those before it left over, and then
/// all three are refined together. Rows that a small volume does not need stay zero.
[[nodiscard]] std::unique_ptr<PatternBooks> fit_pattern_books(std::span<const Pattern> patterns, Scheduler& scheduler);

}  // namespace libprobe::bake
