#include <fmt/core.h>

#include "ui/tabs.hpp"
#include "ui/widgets.hpp"

namespace libprobe::viewer {
namespace {

constexpr Fields::Range any_length{0, 1e6f, "%.3g m"};

void volume_fields(Fields& fields, const bake::VolumePlacement& volume, const bake::Settings& settings) {
    fields.text("Name", "name", volume.name);
    fields.point("Min", "min", volume.bounds.min);
    fields.point("Max", "max", volume.bounds.max);
    if (fields.amount("Spacing", "spacing", volume.spacing, {0.01f, 1e4f, "%.3g m"})) fields.remove("counts");
    if (volume.counts) hint("It has counts, which a spacing would replace.");
    if (settings.spacing) hint("The spacing under Bake overrides this one.");
    fields.flag("Refine it with bricks", "adaptive", volume.adaptive && volume.adaptive->enabled);
}

void reflection_fields(Fields& fields, const bake::Settings& settings, const Item& item) {
    const bake::ReflectionPlacement& probe = (*settings.reflection_probes)[item.index];
    fields.point("Position", "position", probe.position);
    fields.power_of_two("Resolution", "resolution", probe.resolution, 8, 2048);
    const Shape shape = shape_of(settings, item, Vector3::Zero());
    if (!shape.half_size) return hint("It has no box, so all that it sees is infinitely far away.");

    Shape next = shape;
    Vector3 size = 2 * *shape.half_size;
    float yaw = shape.yaw();
    bool is_changed = ImGui::DragFloat3("Box centre", next.center.data(), 0.02f, 0, 0, "%.2f");
    is_changed |= ImGui::DragFloat3("Box size", size.data(), 0.02f, 0.05f, 1e6f, "%.2f", ImGuiSliderFlags_AlwaysClamp);
    is_changed |= ImGui::SliderFloat("Turn", &yaw, -180, 180, "%.1f deg");
    if (!is_changed) return;
    next.half_size = size / 2;
    if (yaw != shape.yaw()) next.turn = Eigen::AngleAxisf((yaw - shape.yaw()) * degree, Vector3::UnitY()) * shape.turn;
    fields.edit([&settings, item, next](JsonText& json) { reshape(json, settings, item, next); });
}

void group_choice(Interaction& state, Fields& fields, const bake::Settings& settings, const Item& item) {
    const auto name_of = [&](std::optional<std::size_t> group) {
        return group ? settings.light_groups[*group].name.c_str() : "Always on";
    };
    if (settings.light_groups.empty() || !ImGui::BeginCombo("Group", name_of(item.group))) return;
    for (std::size_t i = 0; i <= settings.light_groups.size(); ++i) {
        const std::optional<std::size_t> group = i > 0 ? std::optional(i - 1) : std::nullopt;
        ImGui::PushID(static_cast<int>(i));
        if (ImGui::Selectable(name_of(group), group == item.group) && group != item.group) {
            fields.edit([&state, item, group](JsonText& json) {
                state.selected = {Item::Kind::light, 0, group};
                state.selected->index = json.size(state.selected->list());
                json.append(state.selected->list(), json.at(item.path()));
                json.remove(item.path());
            });
        }
        ImGui::PopID();
    }
    ImGui::EndCombo();
}

void area_fields(Fields& fields, const bake::Light& light) {
    fields.choice("Shape", "shape", static_cast<int>(light.shape), {"rectangle", "disc"});
    if (std::array size = light.size;
        ImGui::DragFloat2("Size", size.data(), 0.01f, 0.001f, 1000, "%.3g m", ImGuiSliderFlags_AlwaysClamp))
        fields.set("size", '[' + json_number(rounded(size[0])) + ", " + json_number(rounded(size[1])) + ']');
}

void spot_fields(Fields& fields, const bake::Light& light) {
    const float inner = light.inner_cone / degree, outer = light.outer_cone / degree;
    fields.slider("Inner cone", "inner_cone", inner, {0, outer, "%.1f deg"});
    fields.slider("Outer cone", "outer_cone", outer, {inner, light.cookie ? 85.0f : 90.0f, "%.1f deg"});
    fields.file("Cookie", "cookie");
    fields.file("IES profile", "ies");
}

void light_fields(Fields& fields, const bake::Light& light) {
    const bool is_sun = light.type == bake::LightType::directional, is_area = light.type == bake::LightType::area;
    fields.color("Colour", "color", light.color);
    fields.optional_amount("Temperature", "temperature", light.temperature, 3000, {1000, 15000, "%.0f K"}, "none");
    fields.amount("Intensity", "intensity", light.intensity,
                  {0, 1e12f,
                   is_sun      ? "%.4g lux"
                   : is_area   ? "%.4g cd/m2"
                   : light.ies ? "%.4g times"
                               : "%.4g cd"});
    fields.slider("Bounce", "bounce", light.bounce, {0, 4, "%.2f"});
    fields.choice("Mode", "mode", static_cast<int>(light.mode), {"indirect", "baked"});
    if (bake::is_aimed(light)) fields.point("Direction", "direction", light.direction);
    if (is_sun) {
        fields.amount("Diameter", "angular_diameter", light.angular_diameter / degree, {0, 180, "%.3g deg"});
        return;
    }
    fields.point("Position", "position", light.position);
    if (is_area || light.ies || light.cookie)
        fields.slider("Rotation", "rotation", light.rotation / degree, {-180, 180, "%.0f deg"});
    if (!is_area) fields.amount("Radius", "radius", light.radius, any_length);
    fields.amount("Range", "range", light.range, light.range > 0 ? any_length : Fields::Range{0, 1e6f, "%.0f: no end"});
    if (is_area) area_fields(fields, light);
    if (light.type == bake::LightType::spot) spot_fields(fields, light);
    if (light.type == bake::LightType::point) fields.file("IES profile", "ies", {"direction", "rotation"});
}

void item_fields(Interaction& state, Session& session, const Item& item) {
    const bake::Settings& settings = session.settings();
    Fields fields(session);
    fields.enter(item.path());
    if (item.kind == Item::Kind::volume) volume_fields(fields, settings.volumes[item.index], settings);
    if (item.kind == Item::Kind::reflection) reflection_fields(fields, settings, item);
    if (item.kind != Item::Kind::light) return;
    light_fields(fields, light_of(settings, item));
    group_choice(state, fields, settings, item);
}

void add_buttons(Interaction& state, Session& session) {
    constexpr std::array names{"Volume", "Reflection", "Lamp", "Spot", "Sun", "Area"};
    constexpr std::array tips{"Add a volume of light probes (1)",
                              "Add a reflection probe with a box (2)",
                              "Add a point light (3)",
                              "Add a spot light (4)",
                              "Add a directional light (5)",
                              "Add an area lamp (6)"};
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (i > 0) ImGui::SameLine(0, 4);
        if (button(names[i], true, tips[i])) add_item(state, session, static_cast<NewItem>(i));
    }
}

/// Only the rows that can be seen are made, since a level may have thousands of lights.
template <class Row>
void rows(std::size_t count, const Row& row) {
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(count));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            ImGui::PushID(i);
            row(static_cast<std::size_t>(i));
            ImGui::PopID();
        }
    }
}

void list_section(Interaction& state, Session& session) {
    const std::vector<Item> items = items_of(session.settings());
    rows(items.size(), [&](std::size_t i) {
        if (ImGui::Selectable(label_of(session.settings(), items[i]).c_str(), state.selected == items[i]))
            state.selected = items[i];
    });
    const bool is_baked = session.baked() != nullptr;
    if (session.settings().volumes.empty()) {
        hint(session.level()->scene.volumes.empty()
                 ? "One volume is fitted to the level. A volume of your own takes its place."
                 : "The volumes are the scene's own.");
        if (button("Edit it", is_baked)) keep_volumes(session);
    }
    if (!session.settings().reflection_probes) {
        hint("The reflection probes are placed for you.");
        if (button("Edit them", is_baked)) keep_reflections(session);
    }
}

void scene_lights_section(Interaction& state, Session& session) {
    const std::shared_ptr<const Level> level = session.level();
    std::optional<std::size_t> chosen;
    rows(level->scene.lights.size(), [&](std::size_t i) {
        if (ImGui::SmallButton("Edit")) chosen = i;
        if (ImGui::IsItemHovered()) ImGui::SetTooltip("The settings leave it out, and get a copy of it");
        ImGui::SameLine();
        const std::string& name = level->scene.lamp_options.at(i).name;
        ImGui::TextUnformatted(name.empty() ? "(no name)" : name.c_str());
    });
    if (chosen) state.selected = take_over_light(session, *chosen);
}

}  // namespace

void place_tab(Interaction& state, Session& session) {
    add_buttons(state, session);
    if (const std::optional<Item> item = state.selected) {
        ImGui::Separator();
        ImGui::AlignTextToFramePadding();
        ImGui::TextUnformatted(label_of(session.settings(), *item).c_str());
        ImGui::SameLine();
        if (button("Remove", true, "Delete")) return remove_selected(state, session);
        item_fields(state, session, *item);
    }
    if (state.node && !state.selected) node_fields(session, *state.node);
    if (section("In the settings")) list_section(state, session);
    const bool has_own_lights = !session.level()->scene.lights.empty() && session.settings().scene_lights.scale > 0;
    if (has_own_lights && section("The scene's own lights")) scene_lights_section(state, session);
}

}  // namespace libprobe::viewer
