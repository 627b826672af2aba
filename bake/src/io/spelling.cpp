#include "io/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <vector>

namespace libprobe::bake {
namespace {

/// Without case and separators, so that leakGuard and leak-guard both come to leak_guard.
std::string bare_letters(std::string_view word) {
    std::string letters;
    for (const unsigned char c : word.substr(0, 64)) {
        if (std::isalnum(c) != 0) letters += static_cast<char>(std::tolower(c));
    }
    return letters;
}

/// Insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector table(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            std::size_t& cost = table[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            cost = std::min({table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + (a[i - 1] != b[j - 1])});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost = std::min(cost, table[i - 2][j - 2] + 1);
            }
        }
    }
    return table.back().back();
}

}  // namespace

std::string suggest(std::string_view word, std::span<const std::string_view> choices) {
    const std::string typed = bare_letters(word);
    std::string guess, list;
    std::size_t to_beat = typed.size() / 3 + 1;
    for (const std::string_view choice : choices) {
        const std::string letters = bare_letters(choice);
        const bool shortened = typed.size() >= 3 && letters.starts_with(typed);
        const std::size_t distance = std::min(edit_distance(typed, letters), shortened ? 1 : to_beat);
        if (distance < to_beat) {
            to_beat = distance;
            guess = fmt::format("Did you mean \"{}\"? ", choice);
        }
        list += fmt::format("{}{}", list.empty() ? "" : ", ", choice);
    }
    return fmt::format("{}The choices are: {}.", guess, list);
}

}  // namespace libprobe::bake
