#pragma once

// What the settings place in a level: volumes, reflection probes and lights.

#include <optional>

#include "edit/json_text.hpp"
#include "level.hpp"

namespace libprobe::viewer {

struct Item {
    enum class Kind { volume, reflection, light };

    Kind kind = Kind::volume;
    std::size_t index = 0;
    std::optional<std::size_t> group;  ///< For a light of a light group.

    [[nodiscard]] std::string list() const;
    /// For JsonText.
    [[nodiscard]] std::string path() const;
    bool operator==(const Item&) const = default;
};

/// What a gizmo can change of an item.
struct Shape {
    Vector3 center = Vector3::Zero();
    bool has_place = true;             ///< false for a sun, whose `center` is only where it is drawn.
    std::optional<Vector3> half_size;  ///< Of a box, along its own axes.
    Eigen::Quaternionf turn = Eigen::Quaternionf::Identity();
    std::optional<Vector3> capture;    ///< Where the probe of a reflection box is. Only such a box can turn.
    std::optional<Vector3> direction;  ///< The way the light travels, of unit length.

    [[nodiscard]] Vector3 corner(int bits) const;
    [[nodiscard]] Bounds bounds() const;
    /// Degrees about +Y.
    [[nodiscard]] float yaw() const;
};

[[nodiscard]] std::vector<Item> items_of(const bake::Settings& settings);
[[nodiscard]] std::string label_of(const bake::Settings& settings, const Item& item);
[[nodiscard]] const bake::Light& light_of(const bake::Settings& settings, const Item& item);

/// A sun is put at `anchor`.
[[nodiscard]] Shape shape_of(const bake::Settings& settings, const Item& item, const Vector3& anchor);
/// Writes the numbers that differ from those of `settings`, to the millimetre.
void reshape(JsonText& json, const bake::Settings& settings, const Item& item, const Shape& shape);

// Each adds one to the end of its list.

Item add_item(JsonText& json, const bake::VolumePlacement& volume);
Item add_item(JsonText& json, const bake::ReflectionPlacement& probe);
Item add_item(JsonText& json, const bake::Light& light, std::optional<std::size_t> group = {});

/// To four digits, as a person would write it.
[[nodiscard]] float rounded(float value);
[[nodiscard]] std::string json_color(const Rgb& color);
[[nodiscard]] std::string json_point(const Vec3& point);

}  // namespace libprobe::viewer
