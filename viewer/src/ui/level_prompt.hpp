#pragma once

#include <optional>

#include "options.hpp"
#include "ui/gui.hpp"

namespace libprobe::viewer {

/// Shows only a question, until a level is picked or dropped on the window. Returns `sources` with that level, or
/// nothing if the user leaves. `complaint` says why the last one did not open.
[[nodiscard]] std::optional<Sources> ask_for_level(Window& window, Gui& gui, const Sources& sources,
                                                   std::string complaint);

}  // namespace libprobe::viewer
