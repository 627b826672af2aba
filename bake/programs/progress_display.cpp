#include "progress_display.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "console.hpp"
#include "libprobe/bake/job.hpp"
#include "platform/process.hpp"

namespace libprobe::programs {
namespace {

/// Short enough for 80 columns, since a line that wraps cannot be redrawn. Spaces wipe it, which every console knows.
constexpr std::size_t bar_columns = 79;

void print_json_line(const char* key, std::string_view text) {
    print_log(nlohmann::json{{key, text}}.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

}  // namespace

ProgressDisplay::ProgressDisplay() : form_(bake::platform::is_log_terminal() ? Form::bar : Form::lines) {}

void ProgressDisplay::wipe() {
    if (std::exchange(has_bar_, false)) print_log(fmt::format("\r{:{}}\r", "", bar_columns));
}

void ProgressDisplay::log(std::string_view line) {
    wipe();
    form_ == Form::json ? print_json_line("log", line) : print_log(fmt::format("{}\n", line));
}

void ProgressDisplay::fail(std::string_view message) {
    form_ == Form::json ? print_json_line("error", message) : log(fmt::format("error: {}", message));
}

void ProgressDisplay::show(const bake::Progress& progress) {
    using namespace std::chrono_literals;
    const auto now = Clock::now();
    const bool is_due = now - last_shown_ >= (form_ == Form::lines ? 15s : 100ms);
    if (!is_due && !(form_ == Form::json && progress.share == 1)) return;
    last_shown_ = now;
    if (form_ == Form::json) return print_log(to_json(progress) + '\n');
    if (form_ == Form::lines) return log(fmt::format("{}: {}", to_text(progress), progress.stage));
    constexpr std::size_t width = 20;
    const std::string filled(static_cast<std::size_t>(width * progress.share), '#');
    const std::string bar = fmt::format("[{:<{}}] {:<22} {}", filled, width, to_text(progress), progress.stage);
    print_log(fmt::format("\r{0:<{1}.{1}}", bar, bar_columns));
    has_bar_ = true;
}

}  // namespace libprobe::programs
