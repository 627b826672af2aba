#include "io/pattern.hpp"

#include <cctype>

namespace libprobe::bake {

bool matches_pattern(std::string_view name, std::string_view pattern) {
    const auto after_character = [&](std::size_t at) {
        do ++at;
        while (at < name.size() && (name[at] & 0xC0) == 0x80);  // The rest of a UTF-8 sequence.
        return at;
    };
    // On a mismatch it is enough to let the latest * take one more character.
    std::size_t n = 0, p = 0, after_star = 0, star_end = 0;
    while (n < name.size()) {
        if (p < pattern.size() && pattern[p] == '*') {
            after_star = ++p;
            star_end = n;
        } else if (p < pattern.size() && (pattern[p] == '?' || pattern[p] == name[n])) {
            n = pattern[p++] == '?' ? after_character(n) : n + 1;
        } else if (after_star > 0) {
            p = after_star;
            n = star_end = after_character(star_end);
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

std::vector<std::string> words_of_name(std::string_view name) {
    std::vector<std::string> words;
    unsigned char last = ' ';
    for (const unsigned char c : name) {
        const bool starts_word =
            !std::isalnum(last) || !std::isdigit(c) != !std::isdigit(last) || (std::isupper(c) && std::islower(last));
        last = c;
        if (!std::isalnum(c)) continue;
        if (starts_word) words.emplace_back();
        words.back() += static_cast<char>(std::tolower(c));
    }
    return words;
}

}  // namespace libprobe::bake
