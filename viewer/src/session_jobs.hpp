#pragma once

// What a session does in the background. The work touches only what it has captured by value. What it posts runs on the
// session's thread.

#include "session.hpp"

namespace libprobe::viewer {

/// The options of a job whose progress shows under `name`. Each job loads the level anew, since the viewer's own copy
/// has more in it than a bake reads.
[[nodiscard]] bake::JobOptions watched(Background::Link& link, const char* name, unsigned threads);

/// The warnings of `probe-bake --dry-run`.
[[nodiscard]] std::vector<bake::Warning> examine_level(const std::filesystem::path& level,
                                                       const bake::Settings& settings);

}  // namespace libprobe::viewer
