#include "progress_display.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <utility>

#include "console.hpp"

namespace libprobe::programs {

std::string format_duration(double seconds) {
    const long whole = std::lround(seconds);
    if (seconds < 9.95) return fmt::format("{:.1f} s", seconds);
    if (whole < 60) return fmt::format("{} s", whole);
    if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
    return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

ProgressDisplay::ProgressDisplay() : is_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressDisplay::wipe() {
    if (std::exchange(has_bar_, false)) print_log("\r\033[K");
}

void ProgressDisplay::show(const bake::Progress& progress) {
    using namespace std::chrono_literals;
    const auto now = Clock::now();
    if (progress.stage != stage_ || progress.done < done_) {
        stage_ = progress.stage;
        stage_start_ = now;
        done_at_start_ = progress.done;  // Resumed tasks took no time, and must not count toward the pace.
    }
    done_ = progress.done;
    if (now - last_shown_ < (is_terminal_ ? 100ms : 15s) || progress.total == 0) return;
    last_shown_ = now;

    const double elapsed = std::chrono::duration<double>(now - stage_start_).count();
    std::string status = fmt::format("{:3}%", 100 * done_ / progress.total);
    if (done_ > done_at_start_ && elapsed > 0.3) {
        status +=
            fmt::format(", {} left", format_duration(elapsed * (progress.total - done_) / (done_ - done_at_start_)));
    }
    if (is_terminal_) {
        constexpr std::size_t width = 28;
        print_log(fmt::format("\r{:<26} [{:<{}}] {}\033[K", stage_, std::string(width * done_ / progress.total, '#'),
                              width, status));
        has_bar_ = true;
    } else {
        print_log(fmt::format("{}: {}\n", stage_, status));
    }
}

}  // namespace libprobe::programs
