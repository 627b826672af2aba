#include "io/warnings.hpp"

#include <cstdint>

#include "io/fail.hpp"
#include "io/pattern.hpp"
#include "io/spelling.hpp"

namespace libprobe::bake {

void validate_silence(std::span<const std::string> rules) {
    for (const std::string_view rule : rules) {
        const std::string_view code = rule.substr(0, rule.find(':'));
        if (std::ranges::count(warning_codes, code) == 0)
            fail("silence: \"{:.60}\" is the code of no warning. {}", code, suggest(code, warning_codes));
    }
}

bool is_silenced(const Warning& warning, std::span<const std::string> rules) {
    return std::ranges::any_of(rules, [&](std::string_view rule) {
        const std::size_t colon = rule.find(':');
        return rule.substr(0, colon) == warning.code &&
               (colon == std::string_view::npos || matches_pattern(warning.subject, rule.substr(colon + 1)));
    });
}

void write_warnings(std::span<const Warning> warnings, ByteWriter& out) {
    out.write(static_cast<std::uint32_t>(warnings.size()));
    for (const Warning& warning : warnings) {
        for (const std::string* text : {&warning.code, &warning.subject, &warning.message}) {
            out.write(static_cast<std::uint32_t>(text->size()));
            out.write_array(*text);
        }
    }
}

std::vector<Warning> read_warnings(ByteReader& in) {
    std::vector<Warning> warnings;
    for (auto left = in.read<std::uint32_t>(); left > 0 && in.ok(); --left) {
        Warning& warning = warnings.emplace_back();
        for (std::string* text : {&warning.code, &warning.subject, &warning.message}) {
            const auto letters = in.read_array<char>(in.read<std::uint32_t>());
            text->assign(letters.begin(), letters.end());
        }
    }
    return warnings;
}

}  // namespace libprobe::bake
