#pragma once

#include "ui/interaction.hpp"

namespace libprobe::viewer {

inline constexpr float dialog_width = 420;

/// A path to type, and the files of its folder to pick from. Returns true once `dialog.path` is the one that was
/// chosen.
bool choose_file(Dialog& dialog, const char* label, std::span<const char* const> extensions);

/// The one that is open, if any, as part of a Gui frame. Enter accepts it and Escape closes it.
void draw_dialog(Interaction& state, Session& session);

}  // namespace libprobe::viewer
