#pragma once

#include "level.hpp"

namespace libprobe::viewer {

/// Returns when the user closes the window. Throws std::runtime_error.
void run_window(const Options& options, const Log& log);

}  // namespace libprobe::viewer
