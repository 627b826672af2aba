#pragma once

#include "ui/interaction.hpp"

namespace libprobe::viewer {

/// The tool bar, the panel, a probe's numbers, the progress, the help and any dialog, as part of a Gui frame.
void draw_panels(Interaction& state, Session& session);

}  // namespace libprobe::viewer
