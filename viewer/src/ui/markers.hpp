#pragma once

#include "ui/interaction.hpp"

namespace libprobe::viewer {

/// What is drawn over the level, through its walls, as part of a Gui frame: items and their gizmos, the place of a
/// fault, and the edge of a reference that has `reference_paths` a pixel.
void draw_markers(const Interaction& state, const Session& session, std::uint32_t reference_paths);

}  // namespace libprobe::viewer
