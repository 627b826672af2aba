#pragma once

#include <chrono>
#include <string_view>

#include "libprobe/bake/bake.hpp"

namespace libprobe::programs {

/// All that a bake writes to stderr. Its progress is a bar on a terminal, and a line now and then in a log.
class ProgressDisplay {
public:
    ProgressDisplay();

    /// For a plug-in: every line is then an object of JSON.
    void use_json() { form_ = Form::json; }

    void show(const bake::Progress& progress);
    void log(std::string_view line);
    void fail(std::string_view message);
    /// Clears the bar for other output.
    void wipe();

private:
    using Clock = std::chrono::steady_clock;

    enum class Form { bar, lines, json };

    Form form_;
    bool has_bar_ = false;
    Clock::time_point last_shown_ = Clock::now();
};

}  // namespace libprobe::programs
