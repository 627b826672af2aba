#pragma once

#include "level.hpp"

namespace libprobe::viewer {

/// Saves one picture, with no window. Throws std::runtime_error.
void take_screenshot(const Options& options, const Log& log);

}  // namespace libprobe::viewer
