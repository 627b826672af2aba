#include <nlohmann/json.hpp>

#include "settings/read_fields.hpp"
#include "settings/validate.hpp"

namespace libprobe::bake {
namespace {

MaterialOverride read_material_override(const JsonField& field, FilesRead& files) {
    field.allow_keys({"names", "color", "emission", "transmission", "metallic", "roughness", "shadow", "measured"});
    for (const char* key : {"color", "metallic", "roughness"}) refuse_both(field, "measured", key);
    MaterialOverride rule;
    read_value(field.at("names"), rule.names);
    read_key(field, "color", rule.color);
    read_key(field, "emission", rule.emission);
    read_key(field, "transmission", rule.transmission);
    read_key(field, "metallic", rule.metallic);
    read_key(field, "roughness", rule.roughness);
    read_key(field, "shadow", rule.casts_shadow);
    if (const auto table = field.find("measured")) {
        rule.measured = files.named_by(*table, files.tables, [&](const std::filesystem::path& file) {
            return within(table->path(), [&] { return load_measured_brdf(file); });
        });
    }
    return rule;
}

/// Checked here, so that a message names the settings and not the node.
nlohmann::json node_extra(const std::string& key, const JsonField& value) {
    const auto one_of = [&](std::initializer_list<std::string_view> names) {
        return (void)value.choice(names), value.text();
    };
    if (key == "role") return one_of({"exclude", "volume", "reflection", "capture"});
    if (key == "light_mode") return one_of({"indirect", "baked"});
    if (key == "light_group") {
        if (!value.text().empty()) validate_group_name(value.text(), value.path());
        return value.text();
    }
    if (key == "texel_size") return validate_texel_size(value.number(), value.path()), value.number();
    if (key == "spacing") {
        if (!(value.number() > 0)) value.refuse("more than 0");
        return value.number();
    }
    if (key == "counts") {
        std::array<std::uint32_t, 3> counts{};
        return read_value(value, counts), counts;
    }
    if (key == "occlusion_channel") return value.whole(limits::occlusion_channels - 1);
    if (key == "lightmap_uv" || key == "lod" || key == "resolution") return value.whole();
    return value.boolean();
}

NodeOverride read_node_override(const JsonField& field) {
    field.allow_keys({"names", "role", "lightmap", "texel_size", "lightmap_uv", "light_group", "light_mode",
                      "occlusion_channel", "shadow", "keep", "lod", "spacing", "counts", "adaptive", "resolution",
                      "box"});
    refuse_both(field, "spacing", "counts");
    NodeOverride rule;
    read_value(field.at("names"), rule.names);
    nlohmann::json extras = nlohmann::json::object();
    for (const std::string& key : field.keys()) {
        if (key != "names") extras[key == "role" ? "libprobe" : "libprobe_" + key] = node_extra(key, field.at(key));
    }
    rule.extras = extras.dump();
    return rule;
}

}  // namespace

std::vector<MaterialOverride> read_material_overrides(const JsonField& owner, FilesRead& files) {
    std::vector<MaterialOverride> rules;
    for (const JsonField& field : items_of(owner, "material_overrides"))
        rules.push_back(read_material_override(field, files));
    return rules;
}

std::vector<NodeOverride> read_node_overrides(const JsonField& owner) {
    std::vector<NodeOverride> rules;
    for (const JsonField& field : items_of(owner, "node_overrides")) rules.push_back(read_node_override(field));
    return rules;
}

}  // namespace libprobe::bake
