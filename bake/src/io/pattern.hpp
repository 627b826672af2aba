#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace libprobe::bake {

/// Whether all of `name` fits `pattern`, in which * is any text and ? is any one character.
[[nodiscard]] bool matches_pattern(std::string_view name, std::string_view pattern);

/// In lower case. "UCX_oldBridge.02" has ucx, old, bridge and 02.
[[nodiscard]] std::vector<std::string> words_of_name(std::string_view name);

[[nodiscard]] inline bool is_any_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) > 0;
}

}  // namespace libprobe::bake
