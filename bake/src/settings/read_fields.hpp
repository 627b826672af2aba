#pragma once

// What the readers of a settings file share: plain values by their type, and the files that the settings name.

#include <numbers>

#include "io/fail.hpp"
#include "io/json.hpp"
#include "libprobe/bake/settings.hpp"

namespace libprobe::bake {

inline void read_value(const JsonField& field, bool& value) {
    value = field.boolean();
}
inline void read_value(const JsonField& field, float& value) {
    value = field.number();
}
inline void read_value(const JsonField& field, std::uint32_t& value) {
    value = static_cast<std::uint32_t>(field.whole());
}
inline void read_value(const JsonField& field, std::uint64_t& value) {
    value = field.whole(UINT64_MAX);
}
inline void read_value(const JsonField& field, std::string& value) {
    value = field.text();
}
inline void read_value(const JsonField& field, Vec3& value) {
    const auto items = field.items(3);
    value = {items[0].number(), items[1].number(), items[2].number()};
}
inline void read_value(const JsonField& field, Rgb& value) {
    const auto items = field.items(3);
    value = {items[0].number(), items[1].number(), items[2].number()};
}
inline void read_value(const JsonField& field, std::array<std::uint32_t, 3>& value) {
    const auto items = field.items(3);
    for (int axis = 0; axis < 3; ++axis) read_value(items[axis], value[axis]);
}

// The names are in the order of the enumerators.
inline void read_value(const JsonField& field, LightType& value) {
    value = static_cast<LightType>(field.choice({"directional", "point", "spot", "area"}));
}
inline void read_value(const JsonField& field, AreaShape& value) {
    value = static_cast<AreaShape>(field.choice({"rectangle", "disc"}));
}
inline void read_value(const JsonField& field, LightMode& value) {
    value = static_cast<LightMode>(field.choice({"indirect", "baked"}));
}
inline void read_value(const JsonField& field, Falloff& value) {
    value = static_cast<Falloff>(field.choice({"inverse_square", "linear"}));
}
inline void read_value(const JsonField& field, Encoding& value) {
    value = static_cast<Encoding>(field.choice({"packed32", "float"}));
}
inline void read_value(const JsonField& field, MaterialModel& value) {
    value = static_cast<MaterialModel>(field.choice({"diffuse", "pbr"}));
}
inline void read_value(const JsonField& field, Transport& value) {
    value = static_cast<Transport>(field.choice({"shared", "paths"}));
}
inline void read_value(const JsonField& field, LightmapFormat& value) {
    value = static_cast<LightmapFormat>(field.choice({"rgb9e5", "bc6h"}));
}

template <class T>
void read_value(const JsonField& field, std::vector<T>& values) {
    for (const JsonField& item : field.items()) read_value(item, values.emplace_back());
}
template <class T>
void read_value(const JsonField& field, std::optional<T>& value) {
    read_value(field, value.emplace());
}

/// Leaves `value` at its default if `object` lacks the key.
template <class T>
void read_key(const JsonField& object, std::string_view key, T& value) {
    if (const auto field = object.find(key)) read_value(*field, value);
}

[[nodiscard]] inline std::vector<JsonField> items_of(const JsonField& object, std::string_view key) {
    const auto list = object.find(key);
    return list ? list->items() : std::vector<JsonField>();
}

inline void read_degrees(const JsonField& object, std::string_view key, float& radians) {
    if (const auto field = object.find(key)) radians = static_cast<float>(field->number() * (std::numbers::pi / 180));
}

inline void refuse_both(const JsonField& object, std::string_view one, std::string_view other) {
    if (object.find(one) && object.find(other)) {
        fail("{} and {} exclude each other. Remove one.", object.at(one).path(), object.at(other).path());
    }
}

struct FilesRead {
    std::vector<std::filesystem::path> paths;  ///< The settings file, and then the files that it names.
    SettingsReader::Images& images;
    SettingsReader::Tables& tables;
    bool may_read;

    /// What `load(path)` makes of the file that `field` names, unless `known` has that already.
    template <class Known, class Load>
    typename Known::mapped_type named_by(const JsonField& field, Known& known, const Load& load) {
        const std::filesystem::path file = paths.emplace_back(resolve_path(paths[0].parent_path(), field.text()));
        if (const auto found = known.find(file); found != known.end()) return found->second;
        if (!may_read) field.refuse("one of the files that came with these settings");
        return known[file] = load(file);
    }
};

/// Each is empty if `owner` lacks its key.
[[nodiscard]] std::vector<Light> read_lights(const JsonField& owner, FilesRead& files);
[[nodiscard]] std::vector<MaterialOverride> read_material_overrides(const JsonField& owner, FilesRead& files);
[[nodiscard]] std::vector<NodeOverride> read_node_overrides(const JsonField& owner);

}  // namespace libprobe::bake
