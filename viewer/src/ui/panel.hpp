#pragma once

#include "ui/controls.hpp"

namespace libprobe::viewer {

/// The settings panel, the selected probe's numbers, the bake's progress and the help, as part of a Gui frame.
void draw_panels(Interaction& state, Session& session);

}  // namespace libprobe::viewer
