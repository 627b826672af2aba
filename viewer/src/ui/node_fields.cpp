#include <fmt/core.h>

#include "ui/tabs.hpp"
#include "ui/widgets.hpp"

namespace libprobe::viewer {
namespace {

/// The entry of a list of overrides that is for one name alone. It is added with its first key.
class Override {
public:
    template <class Rule>
    Override(Session& session, const char* list, const std::vector<Rule>& rules, const std::string& name)
        : fields(session), json_(session.file().json()), names_('[' + json_string(name) + ']') {
        const auto own = std::find_if(rules.rbegin(), rules.rend(),
                                      [&](const Rule& rule) { return rule.names == std::vector{name}; });
        path_ = fmt::format("{}/{}", list, own != rules.rend() ? rules.rend() - own - 1 : std::ssize(rules));
        fields.enter(path_);
    }

    /// The JSON of a key, or nothing.
    [[nodiscard]] std::string_view at(const char* key) const {
        return json_.has(path_ + '/' + key) ? json_.at(path_ + '/' + key) : "";
    }

    /// Call it with what each widget returns.
    void note(bool is_changed) {
        if (is_changed && !json_.has(path_)) fields.set("names", names_);
    }

    /// Yes, no, or left to the level.
    void three_way(const char* label, const char* key) {
        int choice = at(key).empty() ? 0 : at(key) == "true" ? 1 : 2;
        if (!ImGui::Combo(label, &choice, "As the level says\0Yes\0No\0")) return;
        choice == 0 ? fields.remove(key) : fields.set(key, choice == 1 ? "true" : "false");
        note(choice != 0);
    }

    Fields fields;

private:
    const JsonText& json_;
    std::string names_, path_;
};

void node_section(Session& session, const std::string& name) {
    ImGui::Text("Node: %s", name.c_str());
    const std::shared_ptr<const Level> level = session.level();
    const auto instance = std::ranges::find(level->scene.instances, name, &bake::Instance::name);
    Override own(session, "node_overrides", session.settings().node_overrides, name);
    const std::optional<float> texel_size =
        own.at("texel_size").empty() ? std::nullopt : std::optional(json_number_of(own.at("texel_size")));
    const bool is_loaded = instance != level->scene.instances.end();
    own.note(own.fields.optional_amount("Texel", "texel_size", texel_size,
                                        is_loaded ? instance->texel_size.value_or(0.1f) : 0.1f,
                                        {0.001f, 100, "%.3g m"}));
    own.three_way("Lightmap", "lightmap");
    own.three_way("Shadow", "shadow");
    own.three_way("As it is", "keep");
    own.note(own.fields.text("Light group", "light_group", json_text_of(own.at("light_group"))));
    if (bool is_out = json_text_of(own.at("role")) == "exclude"; ImGui::Checkbox("Leave it out", &is_out)) {
        is_out ? own.fields.set("role", "\"exclude\"") : own.fields.remove("role");
        own.note(is_out);
    }
}

void material_section(Session& session, const std::string& name) {
    const std::shared_ptr<const Level> level = session.level();
    const auto material = std::ranges::find(level->scene.materials, name, &bake::Material::name);
    if (material == level->scene.materials.end()) return;
    ImGui::Text("Material: %s", name.c_str());
    const std::vector<bake::MaterialOverride>& rules = session.settings().material_overrides;
    // The level is loaded again after an edit, and lags behind a drag.
    bake::MaterialOverride set;
    for (const bake::MaterialOverride& rule : rules) {
        if (rule.names == std::vector{name}) set = rule;
    }
    Override own(session, "material_overrides", rules, name);
    ImGui::PushID("material");
    if (!set.measured) own.note(own.fields.color("Colour", "color", set.color.value_or(material->base_color)));
    own.note(own.fields.color("Emission", "emission", set.emission.value_or(material->emission)));
    own.note(own.fields.slider("Transmission", "transmission", set.transmission.value_or(material->transmission),
                               {0, 1, "%.2f"}));
    own.three_way("Shadow", "shadow");
    ImGui::PopID();
}

}  // namespace

void node_fields(Session& session, const PickedNode& picked) {
    ImGui::Separator();
    picked.node.empty() ? hint("This node has no name, so the settings cannot speak of it.")
                        : node_section(session, picked.node);
    if (!picked.material.empty()) material_section(session, picked.material);
}

}  // namespace libprobe::viewer
