#include "warning_log.hpp"

#include "console.hpp"
#include "io/warnings.hpp"

namespace libprobe::programs {

void WarningLog::add(std::span<const bake::Warning> warnings) {
    constexpr std::size_t most_printed = 8;
    std::map<std::string, std::size_t> unprinted;
    for (bake::Warning warning : warnings) {
        warning.is_silenced = bake::is_silenced(warning, silence_);
        all_.push_back(warning);
        if (warning.is_silenced) continue;
        if (++heard_[warning.code] > most_printed) {
            ++unprinted[warning.code];
        } else {
            print_log(fmt::format("warning: {} [{}]\n", warning.message, warning.code));
        }
    }
    for (const auto& [code, count] : unprinted)
        print_log(fmt::format("warning: {} more of this kind, which --json lists. [{}]\n", count, code));
}

std::size_t WarningLog::faults() const {
    return std::ranges::count_if(all_, [](const bake::Warning& warning) {
        return !warning.is_silenced && !warning.code.starts_with("checkpoint-");
    });
}

}  // namespace libprobe::programs
