#pragma once

// Adds to the settings without losing what stood in for them: a list in the settings takes the place of the scene's or
// the baker's, and any light there ends the default daylight. So those are written down first.

#include "edit/items.hpp"
#include "session.hpp"

namespace libprobe::viewer {

enum class NewItem { volume, reflection, point_light, spot_light, sun, area_light };

/// In front of the camera. A box fills the room there, and a light suits the exposure.
std::optional<Item> place_item(Session& session, NewItem kind, const View& view);

/// Writes down the scene's or the bake's volumes, or reflection probes, if the settings list none.
void keep_volumes(Session& session);
void keep_reflections(Session& session);
/// Writes down the default daylight, if it is in use. Call it within any edit that adds light.
void keep_daylight(const Session& session, JsonText& json);

/// A glTF file is never written. So to change one of its lights, the settings leave it out and get a copy of it.
std::optional<Item> take_over_light(Session& session, std::size_t scene_light);

/// The first directional light of the settings, or else of the level, unless the level has light groups.
[[nodiscard]] std::optional<Vector3> toward_sun(const Session& session);
void move_sun(Session& session, const Vector3& toward);

}  // namespace libprobe::viewer
