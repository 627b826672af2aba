#include "job/warning_log.hpp"

#include "io/warnings.hpp"

namespace libprobe::bake {

void WarningLog::add(std::span<const Warning> warnings) {
    constexpr std::size_t most_printed = 8;
    std::map<std::string, std::size_t> unprinted;
    for (Warning warning : warnings) {
        warning.is_silenced = is_silenced(warning, silence_);
        all_.push_back(warning);
        if (warning.is_silenced) continue;
        if (++heard_[warning.code] > most_printed) {
            ++unprinted[warning.code];
        } else {
            log(fmt::format("warning: {} [{}]", warning.message, warning.code));
        }
    }
    for (const auto& [code, count] : unprinted)
        log(fmt::format("warning: {} more of this kind, which --json lists. [{}]", count, code));
}

void WarningLog::log(std::string_view line) const {
    if (on_log_) on_log_(line);
}

std::size_t WarningLog::faults() const {
    // Those of the checkpoint and the cache cost time, and leave the result as it is.
    return std::ranges::count_if(all_, [](const Warning& warning) {
        return !warning.is_silenced && !warning.code.starts_with("checkpoint-") && warning.code != "cache-unwritten";
    });
}

}  // namespace libprobe::bake
