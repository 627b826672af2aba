#include "gltf/unread_extensions.hpp"

#include "io/pattern.hpp"
#include "io/warnings.hpp"

namespace libprobe::bake::gltf {
namespace {

/// Without it, KHR_materials_volume only bends light. With it, thick glass is tinted.
bool any_volume_absorbs(const Document& document) {
    const auto materials = document.json().find("materials");
    return materials && std::ranges::any_of(materials->items(), [](const JsonField& material) {
               const auto volume = find_extension(material, "KHR_materials_volume");
               return volume && volume->find("attenuationDistance") && volume->find("attenuationColor");
           });
}

/// By its name, since new ones appear every year.
bool is_about_light(const std::string& extension) {
    return std::ranges::any_of(words_of_name(extension), [](const std::string& word) {
        return is_any_of(word, {"light", "lights", "materials", "environment", "sky", "techniques", "splatting"});
    });
}

}  // namespace

void name_unread_extensions(const Document& document, LoadedScene& loaded) {
    const auto used = document.json().find("extensionsUsed");
    for (const JsonField& item : used ? used->items() : std::vector<JsonField>()) {
        const std::string name = item.is_text() ? item.text() : "";
        const bool is_read =
            is_any_of(name, {"EXT_lights_ies", "KHR_lights_punctual", "KHR_materials_diffuse_transmission",
                             "KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness",
                             "KHR_materials_transmission", "KHR_materials_unlit"});
        if (is_read || !is_about_light(name)) continue;
        const bool is_slight =
            is_any_of(name, {"KHR_materials_anisotropy", "KHR_materials_clearcoat", "KHR_materials_dispersion",
                             "KHR_materials_ior", "KHR_materials_iridescence", "KHR_materials_sheen",
                             "KHR_materials_specular", "KHR_materials_variants"}) ||
            (name == "KHR_materials_volume" && !any_volume_absorbs(document));
        if (is_slight) {
            loaded.scene.defaults.push_back(
                {"ignored-extension", name, name + " is ignored, as it hardly changes bounced light."});
        } else {
            warn(loaded, "extension-unread", name,
                 "the extension {} is not read, so the bake lacks what it does to light. Give the same with the "
                 "settings' \"lights\" and \"sky\", or with core materials.",
                 name);
        }
    }
}

}  // namespace libprobe::bake::gltf
