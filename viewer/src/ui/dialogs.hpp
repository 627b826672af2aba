#pragma once

#include "ui/interaction.hpp"

namespace libprobe::viewer {

/// The one that is open, if any, as part of a Gui frame. Enter accepts it and Escape closes it.
void draw_dialog(Interaction& state, Session& session);

}  // namespace libprobe::viewer
