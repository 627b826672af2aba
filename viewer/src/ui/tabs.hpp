#pragma once

// The pages of the panel.

#include "ui/interaction.hpp"

namespace libprobe::viewer {

/// How the level is shown. Nothing here is saved.
void view_tab(Interaction& state, Session& session);
/// The sky, the sun and the light groups.
void light_tab(Interaction& state, Session& session);
/// Volumes, reflection probes and lights.
/// The part of the Place tab that sets the overrides of a node and of its material.
void node_fields(Session& session, const PickedNode& picked);
void place_tab(Interaction& state, Session& session);
/// The quality, lightmaps, and what is left out.
void bake_tab(Session& session);
/// Warnings, verification and the reference.
void faults_tab(Interaction& state, Session& session);

}  // namespace libprobe::viewer
