#pragma once

#include "libprobe/bake/job.hpp"
#include "options.hpp"
#include "progress_display.hpp"

namespace libprobe::programs {

/// What probe-bake does, on this machine or with a `crew`. Only with `prints` is there a report. Returns the exit
/// status, or throws.
[[nodiscard]] int run_bake_command(const Options& options, ProgressDisplay& display, bake::Crew* crew = nullptr,
                                   bool prints = true);

/// Shows the exception that is being handled, and returns the exit status for it.
int report_failure(ProgressDisplay& display);

}  // namespace libprobe::programs
