#pragma once

// For programs alone: a library leaves its host's signals and streams as they are.

namespace libprobe::bake::platform {

/// Makes a closed or broken stdout or stderr, and a limit on file size, into errors that can be reported, like a full
/// disk. Call it first.
void prepare_process();

/// From now on, the first Ctrl-C or request to terminate only sets stop_signal(). A second one ends the process.
void catch_stop_signals();
/// Its number, or 0.
[[nodiscard]] int stop_signal();

/// Whether stderr is a terminal that can redraw a line.
[[nodiscard]] bool is_log_terminal();

}  // namespace libprobe::bake::platform
