#include <fmt/core.h>

#include "libprobe/vector_math.hpp"
#include "ui/tabs.hpp"
#include "ui/widgets.hpp"

namespace libprobe::viewer {
namespace {

constexpr Fields::Range any_brightness{0, 1e12f};

/// The sky seen from above, with the zenith in the middle and the way that the camera looks at the top.
void sun_dial(Session& session, const Camera& camera) {
    const std::optional<Vector3> sun = toward_sun(session);
    if (!sun) return;
    constexpr float radius = 36;
    const ImVec2 corner = ImGui::GetCursorScreenPos(), center(corner.x + radius, corner.y + radius);
    const Eigen::AngleAxisf from_dial(camera.yaw, Vector3::UnitY());
    ImGui::InvisibleButton("sun", {2 * radius, 2 * radius});
    if (ImGui::IsItemActive()) {
        const ImVec2 mouse = ImGui::GetMousePos();
        Vector2 place = Vector2(mouse.x - center.x, mouse.y - center.y) / radius;
        if (place.norm() > 0.998f) place = 0.998f * place.normalized();
        move_sun(session, from_dial * Vector3(place.x(), std::sqrt(1 - place.squaredNorm()), place.y()));
    }
    const Vector3 on_dial = from_dial.inverse() * *sun;
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddCircleFilled(center, radius, IM_COL32(45, 85, 145, 255));
    canvas.AddCircleFilled({center.x + radius * on_dial.x(), center.y + radius * on_dial.z()}, 6,
                           IM_COL32(255, 220, 80, 255));
    ImGui::SameLine();
    ImGui::Text("\nDrag the sun.\nIt is %.0f degrees up.", std::asin(sun->y()) / degree);
}

/// A slider sets a group's brightest channel, and keeps its tint.
void mix_sliders(Session& session, bool in_false_colors) {
    const GroupMix& groups = session.groups();
    const auto legend = [&](std::size_t group) {
        const Rgb color = in_false_colors ? groups.false_color(group) : Rgb{1, 1, 1};
        return ImVec4(std::sqrt(color.r), std::sqrt(color.g), std::sqrt(color.b), 1);
    };
    bool has_hour = false;
    for (std::size_t i = 0; i < groups.mix().size(); ++i) {
        if (groups.follows_hour(i)) {
            if (std::exchange(has_hour, true)) continue;
            float hour = groups.hour().value_or(0);
            if (ImGui::SliderFloat("##hour", &hour, 0, 24, "%.1f", ImGuiSliderFlags_AlwaysClamp))
                session.set_hour(hour);
            ImGui::SameLine();
            ImGui::TextColored(legend(i), "Hour");
            continue;
        }
        const Color weight = to_eigen(groups.mix().weight(i));
        float level = weight.maxCoeff();
        Color tint = level > 0 ? Color(weight / level) : Color::Ones();
        ImGui::PushID(static_cast<int>(i));
        ImGui::SetNextItemWidth(ImGui::CalcItemWidth() - ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x);
        bool is_changed = ImGui::SliderFloat("##weight", &level, 0, 2, "%.2f");
        ImGui::SameLine();
        is_changed |= ImGui::ColorEdit3("##tint", tint.data(), ImGuiColorEditFlags_NoInputs);
        ImGui::SameLine();
        ImGui::TextColored(legend(i), "%s", std::string(groups.mix().name(i)).c_str());
        ImGui::PopID();
        if (is_changed) session.set_group(i, to_rgb(tint * level));
    }
}

void keep_mix(const Session& session, JsonText& json) {
    const GroupMix& groups = session.groups();
    const std::vector<bake::LightGroup>& listed = session.settings().light_groups;
    if (groups.hour() && session.settings().time_of_day)
        json.set("time_of_day/hour", json_number(rounded(*groups.hour())));
    const runtime::LightMix of_level{runtime::ProbeSet(session.lighting().groups())};
    for (std::size_t i = 0; i < groups.mix().size(); ++i) {
        const std::string_view name = groups.mix().name(i);
        const Rgb weight = groups.mix().weight(i);
        const std::optional<std::size_t> own = of_level.find(name);
        if (groups.follows_hour(i) || !own || of_level.weight(*own) == weight) continue;
        // A group that only the scene names is not in the list yet.
        const std::string path =
            fmt::format("light_groups/{}/", *own < listed.size() ? *own : json.size("light_groups"));
        json.set(path + "name", json_string(name));
        const bool is_grey = weight.r == weight.g && weight.g == weight.b;
        json.set(path + "weight", is_grey ? json_number(rounded(weight.r)) : json_color(weight));
    }
}

void sky_fields(Interaction& state, const Session& session, Fields& fields, const std::string& path,
                const bake::Sky& sky) {
    ImGui::PushID(path.c_str());
    fields.enter(path);
    if (!sky.image) fields.color("Colour", "color", sky.color);
    if (fields.amount("Intensity", "intensity", sky.intensity, any_brightness) && !sky.image)
        fields.set("color", json_numbers(sky.color.r, sky.color.g, sky.color.b));
    if (sky.image) {
        fields.slider("Rotation", "rotation", sky.rotation / degree, {-180, 180, "%.0f deg"});
        hint(std::string(session.file().json().at(path + "/image")));
    }
    if (ImGui::Button("Sky image...")) {
        ask_to_open(state, session);
        state.dialog.kind = Dialog::Kind::sky_image;
        state.dialog.sky = path;
    }
    ImGui::SameLine();
    if (ImGui::Button("Plain blue")) {
        fields.remove("image");
        fields.set("color", "[0.6, 0.8, 1.2]");
        // That colour suits a sun of 10 lux.
        const std::vector<bake::Light>& lights = session.light().lights;
        const auto sun = std::ranges::find(lights, bake::LightType::directional, &bake::Light::type);
        if (sun != lights.end() && sun->intensity > 0)
            fields.set("intensity", json_number(rounded(sun->intensity / 10)));
    }
    ImGui::PopID();
}

void time_of_day_fields(Fields& fields, const bake::Settings& settings) {
    fields.enter("");
    fields.flag("Time of day", "time_of_day", settings.time_of_day.has_value());
    if (!settings.time_of_day) return;
    const bake::TimeOfDay& time = *settings.time_of_day;
    fields.enter("time_of_day");
    fields.count("Suns", "steps", time.steps, 2, 96);
    fields.amount("Sun", "intensity", time.intensity, {0, any_brightness.high, "%.4g lux"});
    fields.slider("Latitude", "latitude", time.latitude / degree, {-90, 90, "%.0f deg"});
    fields.count("Day of year", "day", time.day, 1, 366);
    fields.slider("North", "north", time.north / degree, {-180, 180, "%.0f deg"});
    hint("These suns take the place of the level's own. More of them blend better, and take longer.");
}

void group_fields(Interaction& state, const Session& session, Fields& fields) {
    const std::vector<bake::LightGroup>& groups = session.settings().light_groups;
    for (std::size_t i = 0; i < groups.size(); ++i) {
        const std::string path = fmt::format("light_groups/{}", i);
        if (!ImGui::TreeNode(path.c_str(), "%s", groups[i].name.c_str())) continue;
        fields.enter(path);
        fields.text("Name", "name", groups[i].name);
        fields.names("Nodes", "nodes", groups[i].nodes);
        sky_fields(state, session, fields, path + "/sky", groups[i].sky);
        fields.enter("");
        if (ImGui::Button(groups[i].lights.empty() ? "Remove the group" : "Remove it, with its lights"))
            fields.remove(path);
        ImGui::TreePop();
    }
    if (!ImGui::Button("Add a group")) return;
    const runtime::LightMix taken{runtime::ProbeSet(session.lighting().groups())};
    std::size_t number = 1;
    while (taken.find(fmt::format("group {}", number))) ++number;
    fields.edit([&session, number](JsonText& json) {
        keep_daylight(session, json);
        json.append("light_groups", fmt::format(R"({{"name": "group {}"}})", number));
    });
}

}  // namespace

void light_tab(Interaction& state, Session& session) {
    if (session.groups().mix().size() > 0 && section("Mix")) {
        mix_sliders(session, state.view.switches.group_colors);
        ImGui::Checkbox("A colour for each group (J)", &state.view.switches.group_colors);
        if (button("Keep as the default mix", !session.groups().is_default()))
            session.edit([&](JsonText& json) { keep_mix(session, json); });
    }
    sun_dial(session, state.view.camera);

    Fields fields(session);
    const bake::Settings& settings = session.settings();
    if (section("Sky")) {
        if (!session.lighting().is_default_daylight()) {
            sky_fields(state, session, fields, "sky", settings.sky);
        } else {
            hint("Nothing emits light, so a plain daylight stands in.");
            if (ImGui::Button("Edit it")) fields.edit([&](JsonText& json) { keep_daylight(session, json); });
        }
    }
    if (!session.level()->scene.lights.empty() && section("The scene's own lights")) {
        fields.enter("scene_lights");
        fields.amount("Scale", "scale", settings.scene_lights.scale, any_brightness);
        fields.choice("Mode", "mode", static_cast<int>(settings.scene_lights.mode), {"indirect", "baked"});
    }
    if (section("Light groups")) {
        group_fields(state, session, fields);
        time_of_day_fields(fields, settings);
    }
}

}  // namespace libprobe::viewer
