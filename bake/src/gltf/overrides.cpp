#include "gltf/overrides.hpp"

#include <nlohmann/json.hpp>

#include "brdf/measured.hpp"
#include "io/json.hpp"
#include "io/pattern.hpp"

namespace libprobe::bake::gltf {
namespace {

bool names_it(const std::vector<std::string>& patterns, std::string_view name) {
    return std::ranges::any_of(patterns, [&](const std::string& pattern) { return matches_pattern(name, pattern); });
}

/// Made an object if it is missing, or anything else.
nlohmann::json& member_object(nlohmann::json& owner, const char* key) {
    if (!owner[key].is_object()) owner[key] = nlohmann::json::object();
    return owner[key];
}

template <class Visit>
void for_each_named(nlohmann::json& root, const char* list, const std::vector<std::string>& patterns,
                    const Visit& visit) {
    if (!root.is_object() || !root.contains(list) || !root[list].is_array()) return;
    for (nlohmann::json& item : root[list]) {
        if (!item.is_object()) continue;
        const auto name = item.find("name");
        if (names_it(patterns, name != item.end() && name->is_string() ? name->get<std::string>() : "")) visit(item);
    }
}

nlohmann::json& used_extension(nlohmann::json& material, const char* name, nlohmann::json& used) {
    if (std::ranges::count(used, name) == 0) used.push_back(name);
    return member_object(member_object(material, "extensions"), name);
}

/// A texture whose alpha cuts the surface out stays, and the colour then multiplies it.
void override_color(const Rgb& color, bool is_cut_out, nlohmann::json& pbr) {
    nlohmann::json& factor = pbr["baseColorFactor"];
    factor = {color.r, color.g, color.b, factor.is_array() && factor.size() == 4 ? factor[3] : nlohmann::json(1)};
    if (!is_cut_out) pbr.erase("baseColorTexture");
}

void override_material(const MaterialOverride& rule, nlohmann::json& material, nlohmann::json& used) {
    nlohmann::json& pbr = member_object(material, "pbrMetallicRoughness");
    const bool is_cut_out = material.contains("alphaMode") && material["alphaMode"] != "OPAQUE";
    // The older model has no place for a new colour or finish, so it hands its colour over to the usual one.
    if (const nlohmann::json::json_pointer older("/extensions/KHR_materials_pbrSpecularGlossiness");
        (rule.color || rule.metallic || rule.roughness) && material.contains(older) && material[older].is_object()) {
        pbr = {{"metallicFactor", 0}};
        if (material[older].contains("diffuseFactor")) pbr["baseColorFactor"] = material[older]["diffuseFactor"];
        if (material[older].contains("diffuseTexture")) pbr["baseColorTexture"] = material[older]["diffuseTexture"];
        material["extensions"].erase(older.back());
    }
    if (rule.color) override_color(*rule.color, is_cut_out, pbr);
    if (rule.transmission) {
        used_extension(material, "KHR_materials_transmission", used) = {{"transmissionFactor", *rule.transmission}};
        if (*rule.transmission > 0) pbr["metallicFactor"] = 0;  // Metal passes no light, and is glTF's default.
    }
    if (rule.metallic) pbr["metallicFactor"] = *rule.metallic;
    if (rule.roughness) pbr["roughnessFactor"] = *rule.roughness;
    if (rule.metallic && rule.roughness) pbr.erase("metallicRoughnessTexture");
    if (const std::optional<Rgb>& emission = rule.emission) {
        const float strength = std::max({1.0f, emission->r, emission->g, emission->b});
        material["emissiveFactor"] = {emission->r / strength, emission->g / strength, emission->b / strength};
        material.erase("emissiveTexture");
        used_extension(material, "KHR_materials_emissive_strength", used) = {{"emissiveStrength", strength}};
    }
}

void override_node(const nlohmann::json& said, nlohmann::json& node) {
    nlohmann::json& extras = member_object(node, "extras");
    if (said.contains("libprobe_spacing")) extras.erase("libprobe_counts");
    if (said.contains("libprobe_counts")) extras.erase("libprobe_spacing");
    extras.update(said);
}

}  // namespace

MaterialOverride as_gltf(MaterialOverride rule) {
    if (const auto measured = std::exchange(rule.measured, nullptr))
        rule.color = measured->fit().base_color, rule.metallic = measured->fit().metallic,
        rule.roughness = measured->fit().roughness;
    return rule;
}

void apply_overrides(const Settings& settings, nlohmann::json& root) {
    nlohmann::json used = nlohmann::json::array();
    for (const MaterialOverride& rule : settings.material_overrides) {
        for_each_named(root, "materials", rule.names,
                       [&](nlohmann::json& material) { override_material(as_gltf(rule), material, used); });
    }
    for (const nlohmann::json& name : used) {
        nlohmann::json& declared = root["extensionsUsed"];
        if ((declared.is_null() || declared.is_array()) && std::ranges::count(declared, name) == 0)
            declared.push_back(name);
    }
    for (const NodeOverride& rule : settings.node_overrides) {
        const auto said = parse_json(text_bytes(rule.extras), RepeatedKeys::refused);
        if (!said->is_object()) JsonField(*said, "node_overrides.extras").refuse("an object");
        for_each_named(root, "nodes", rule.names, [&](nlohmann::json& node) { override_node(*said, node); });
    }
}

MaterialWishes material_wishes(const Settings& settings, std::string_view name) {
    MaterialWishes wishes;
    for (const MaterialOverride& rule : settings.material_overrides) {
        if (!names_it(rule.names, name)) continue;
        if (rule.measured || rule.color || rule.metallic || rule.roughness) wishes.measured = rule.measured;
        if (rule.casts_shadow) wishes.casts_shadow = rule.casts_shadow;
    }
    return wishes;
}

}  // namespace libprobe::bake::gltf
