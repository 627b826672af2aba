#pragma once

#include <array>
#include <cstdint>

namespace libprobe::bake {

/// A source is a light group, or all the light of a level that has none. Up to this many share one set of rays: the
/// nine suns and the sky of a usual day, and room for the night.
inline constexpr std::uint32_t max_sources = 12;

/// Only as many entries count as there are sources.
template <class T>
using BySource = std::array<T, max_sources>;

}  // namespace libprobe::bake
