#pragma once

#include <chrono>
#include <string>

#include "libprobe/bake/bake.hpp"

namespace libprobe::programs {

/// Such as "0.4 s", "12 s", "3 min 05 s" or "2 h 10 min".
[[nodiscard]] std::string format_duration(double seconds);

/// Progress on stderr: a bar on a terminal, and a line now and then in a log.
class ProgressDisplay {
public:
    ProgressDisplay();
    ~ProgressDisplay() { wipe(); }

    void show(const bake::Progress& progress);
    /// Clears the line for other output.
    void wipe();

private:
    using Clock = std::chrono::steady_clock;

    bool is_terminal_;
    bool has_bar_ = false;
    std::string stage_;
    std::size_t done_at_start_ = 0, done_ = 0;
    Clock::time_point stage_start_, last_shown_ = Clock::now();
};

}  // namespace libprobe::programs
