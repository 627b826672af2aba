#include "gltf/structure.hpp"

#include <algorithm>
#include <climits>
#include <nlohmann/json.hpp>

#include "io/fail.hpp"

namespace libprobe::bake::gltf {
namespace {

using namespace std::string_view_literals;

/// Those that are read, and then those that change only how a surface looks from close by, or nothing in a still scene.
constexpr std::array known_extensions{"EXT_lights_ies"sv,
                                      "EXT_mesh_gpu_instancing"sv,
                                      "EXT_meshopt_compression"sv,
                                      "EXT_texture_webp"sv,
                                      "KHR_draco_mesh_compression"sv,
                                      "KHR_lights_punctual"sv,
                                      "KHR_materials_diffuse_transmission"sv,
                                      "KHR_materials_emissive_strength"sv,
                                      "KHR_materials_pbrSpecularGlossiness"sv,
                                      "KHR_materials_transmission"sv,
                                      "KHR_materials_unlit"sv,
                                      "KHR_mesh_quantization"sv,
                                      "KHR_meshopt_compression"sv,
                                      "KHR_node_visibility"sv,
                                      "KHR_texture_basisu"sv,
                                      "KHR_texture_transform"sv,
                                      "MSFT_lod"sv,

                                      "EXT_texture_avif"sv,
                                      "KHR_animation_pointer"sv,
                                      "KHR_materials_anisotropy"sv,
                                      "KHR_materials_clearcoat"sv,
                                      "KHR_materials_dispersion"sv,
                                      "KHR_materials_ior"sv,
                                      "KHR_materials_iridescence"sv,
                                      "KHR_materials_sheen"sv,
                                      "KHR_materials_specular"sv,
                                      "KHR_materials_variants"sv,
                                      "KHR_materials_volume"sv,
                                      "KHR_xmp_json_ld"sv,
                                      "MSFT_texture_dds"sv};

enum class Kind { object, index, size, small_size, flag, number, numbers };

struct Rule {
    std::string_view path;  ///< `*` is each item of a list, and `?` each member of an object.
    Kind kind;
    std::string_view list = {};  ///< That an index points into.
    std::size_t length = 0;      ///< Of `numbers`; 0 is any.
};

constexpr Rule rules[]{
    {"scene", Kind::index, "scenes"},
    {"scenes/*/nodes/*", Kind::index, "nodes"},
    {"nodes/*/children/*", Kind::index, "nodes"},
    {"nodes/*/mesh", Kind::index, "meshes"},
    {"nodes/*/skin", Kind::index, "skins"},
    {"nodes/*/camera", Kind::index, "cameras"},
    {"nodes/*/matrix", Kind::numbers, {}, 16},
    {"nodes/*/translation", Kind::numbers, {}, 3},
    {"nodes/*/rotation", Kind::numbers, {}, 4},
    {"nodes/*/scale", Kind::numbers, {}, 3},
    {"nodes/*/weights", Kind::numbers},
    {"meshes/*/weights", Kind::numbers},
    {"meshes/*/primitives/*/attributes/?", Kind::index, "accessors"},
    {"meshes/*/primitives/*/targets/*/?", Kind::index, "accessors"},
    {"meshes/*/primitives/*/indices", Kind::index, "accessors"},
    {"meshes/*/primitives/*/material", Kind::index, "materials"},
    {"meshes/*/primitives/*/mode", Kind::small_size},
    {"skins/*/joints/*", Kind::index, "nodes"},
    {"skins/*/inverseBindMatrices", Kind::index, "accessors"},
    {"accessors/*/bufferView", Kind::index, "bufferViews"},
    {"accessors/*/byteOffset", Kind::size},
    {"accessors/*/count", Kind::size},
    {"accessors/*/normalized", Kind::flag},
    {"accessors/*/sparse/count", Kind::small_size},
    {"accessors/*/sparse/indices/bufferView", Kind::index, "bufferViews"},
    {"accessors/*/sparse/indices/byteOffset", Kind::small_size},
    {"accessors/*/sparse/values/bufferView", Kind::index, "bufferViews"},
    {"accessors/*/sparse/values/byteOffset", Kind::small_size},
    {"bufferViews/*/buffer", Kind::index, "buffers"},
    {"bufferViews/*/byteOffset", Kind::size},
    {"bufferViews/*/byteLength", Kind::size},
    {"bufferViews/*/byteStride", Kind::size},
    {"textures/*/source", Kind::index, "images"},
    {"textures/*/sampler", Kind::index, "samplers"},
    {"samplers/*/magFilter", Kind::small_size},
    {"samplers/*/wrapS", Kind::small_size},
    {"samplers/*/wrapT", Kind::small_size},
    {"cameras/*/perspective/yfov", Kind::number},
    {"buffers/*", Kind::object},
    {"images/*", Kind::object},
    {"materials/*", Kind::object},
};

void check_rule(const JsonField& root, const JsonField& field, const Rule& rule, std::string_view path) {
    if (!path.empty()) {
        const std::string_view step = path.substr(0, path.find('/'));
        const std::string_view rest = path.substr(std::min(path.size(), step.size() + 1));
        if (step == "*") {
            for (const JsonField& item : field.items()) check_rule(root, item, rule, rest);
        } else if (step == "?") {
            for (const std::string& key : field.keys()) check_rule(root, field.at(key), rule, rest);
        } else if (const auto member = field.find(step)) {
            check_rule(root, *member, rule, rest);
        }
        return;
    }
    switch (rule.kind) {
        case Kind::object:
            return void(field.keys());
        case Kind::index:
            return void(field.index_into(root, rule.list));
        case Kind::size:
            return void(field.whole());
        case Kind::small_size:
            return void(field.whole(INT_MAX));
        case Kind::flag:
            return void(field.boolean());
        case Kind::number:
            return void(field.number());
        case Kind::numbers:
            for (const JsonField& item : rule.length > 0 ? field.items(rule.length) : field.items())
                void(item.number());
    }
}

/// Some exporters write null, or an index of -1, for "none".
void remove_unset_members(nlohmann::json& value) {
    constexpr std::array optional_indices{"bufferView"sv, "camera"sv, "indices"sv, "material"sv, "mesh"sv,
                                          "sampler"sv,    "scene"sv,  "skin"sv,    "source"sv};
    if (!value.is_structured()) return;
    for (auto item = value.begin(); item != value.end();) {
        const bool unset = value.is_object() && (item->is_null() || (item->is_number_integer() && *item == -1 &&
                                                                     std::ranges::count(optional_indices, item.key())));
        if (unset) {
            item = value.erase(item);
        } else {
            remove_unset_members(*item++);
        }
    }
}

void check_version_and_extensions(const JsonField& root) {
    if (!root.is_object() || !root.find("asset")) fail("this is not a glTF scene: it has no \"asset\"");
    const JsonField version = root.at("asset").at("version");
    if (!version.is_text() || !(version.text() == "2" || version.text().starts_with("2."))) {
        version.refuse("\"2.0\". Export the level as glTF 2.0.");
    }
    if (const auto required = root.find("extensionsRequired")) {
        for (const JsonField& name : required->items()) {
            if (std::ranges::count(known_extensions, name.text()) > 0) continue;
            fail("the extension {} is required by the file, but is not supported. Export without it.", name.text());
        }
    }
}

/// Buffers and images stay out, since tinygltf misreads their URIs and loads them all, used or not.
nlohmann::json core_sections(const nlohmann::json& json) {
    nlohmann::json core = nlohmann::json::object();
    for (const char* name : {"asset", "scene", "scenes", "nodes", "meshes", "accessors", "bufferViews", "skins",
                             "cameras", "textures", "samplers"}) {
        if (json.contains(name)) core[name] = json[name];
    }
    for (nlohmann::json& node : core["nodes"]) node.erase("extensions");
    // It drops a primitive without attributes, and refuses indices without a buffer view, as Draco's are.
    for (nlohmann::json& mesh : core["meshes"]) {
        for (nlohmann::json& primitive : mesh["primitives"]) {
            primitive.emplace("attributes", nlohmann::json::object());
            primitive.erase("indices");
        }
    }
    return core;
}

}  // namespace

tinygltf::Model parse_structure(nlohmann::json& json) {
    remove_unset_members(json);
    const JsonField root(json);
    check_version_and_extensions(root);
    for (const Rule& rule : rules) check_rule(root, root, rule, rule.path);

    const std::string text = core_sections(json).dump();
    if (text.size() > UINT_MAX) fail("the JSON is larger than the limit of 4 GiB");
    tinygltf::Model model;
    std::string error, warning;
    if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &error, &warning, text.data(),
                                                  static_cast<unsigned>(text.size()), "")) {
        fail("not valid glTF: {}", error.substr(0, error.find_last_not_of('\n') + 1));
    }
    for (std::size_t m = 0; m < model.meshes.size(); ++m) {
        auto& primitives = model.meshes[m].primitives;
        for (std::size_t p = 0; p < primitives.size(); ++p) {
            primitives[p].indices = json["meshes"][m]["primitives"][p].value("indices", -1);
        }
    }
    return model;
}

}  // namespace libprobe::bake::gltf
