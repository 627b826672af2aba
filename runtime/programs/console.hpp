#pragma once

// How all the programs print. A log that cannot be written is no reason to stop, but a result that cannot is a failure.

#include <cerrno>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace libprobe {

/// To stderr, as far as that takes it.
inline void print_log(std::string_view text) noexcept {
    std::fwrite(text.data(), 1, text.size(), stderr);
}

/// To stdout, with all that waits there. Throws std::runtime_error.
inline void print_result(std::string_view text) {
    if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stdout);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
        throw std::runtime_error("cannot write to standard output: " + std::generic_category().message(errno) + ".");
}

}  // namespace libprobe
