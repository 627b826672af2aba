#pragma once

#include <span>
#include <string>
#include <string_view>

namespace libprobe::bake {

/// The way out for a `word` that is none of `choices`: the nearest choice if it looks mistyped, and then all of them.
[[nodiscard]] std::string suggest(std::string_view word, std::span<const std::string_view> choices);

}  // namespace libprobe::bake
