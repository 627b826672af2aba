#include <nlohmann/json.hpp>

#include "core/file_format.hpp"
#include "encode/bc6h_fit.hpp"
#include "godot_reader.hpp"
#include "libprobe/runtime/probe_set.hpp"
#include "lit_export.hpp"
#include "support/catch.hpp"
#include "support/two_rooms.hpp"

using namespace libprobe;
using namespace libprobe::test;
using nlohmann::json;

namespace {

struct GodotExport : LitExport {
    GodotExport() { format = "godot"; }

    [[nodiscard]] json light_data() const { return GodotResource::read(path("lit.lmbake")); }

    /// By a path from the LightmapGI: the offset and the scale of its rectangle, and its slice.
    [[nodiscard]] std::map<std::string, std::vector<double>> users() const {
        const json data = light_data().at("user_data");
        std::map<std::string, std::vector<double>> by_path;
        for (std::size_t i = 0; i < data.size(); i += 4) {
            auto& entry = by_path[data[i]] = data[i + 1].get<std::vector<double>>();
            entry.push_back(data[i + 2]);
            CHECK(data[i + 3] == -1);
        }
        return by_path;
    }

    /// What lit.tscn says of a mesh, or "absent".
    [[nodiscard]] std::string properties_of(const std::string& name) const {
        const auto found = all_between(read_file(path("lit.tscn")), "[node name=\"" + name + "\" parent=", "\n\n");
        return found.empty() ? "absent" : found[0];
    }

    [[nodiscard]] float light_scale() const {
        return static_cast<float>(numbers_after(read_file(path("godot.json")), "\"light_scale\":")[0]);
    }
};

/// The node at a path, or null.
json node_at(const json& lit, const std::string& node_path) {
    json node, children = lit["scenes"][0]["nodes"];
    for (const auto& name : std::filesystem::path(node_path).lexically_relative("../Level")) {
        node = nullptr;
        for (const std::size_t child : children) {
            if (lit["nodes"][child]["name"] == name.string()) node = lit["nodes"][child];
        }
        if (node.is_null()) break;
        children = node.value("children", json::array());
    }
    return node;
}

}  // namespace

TEST_CASE_METHOD(GodotExport, "godot finds every lightmapped node by its path, and its texels on pages of any size") {
    level.set("/nodes/3/name", R"("a/b.c \"d\"\n")").set("/nodes/4/name", R"("wall")").set("/nodes/5/name", R"("")");
    // A primitive of specks is clutter, and so has no lightmap.
    level.set("/meshes/0/primitives/1/attributes/POSITION",
              level.add_accessor<float>({0, 0, 1, 1e-3f, 0, 1, 0, 1e-3f, 1}, 3));
    settings.lights = {{.mode = bake::LightMode::baked, .position{3, 1, 2}}};
    bake();
    REQUIRE(export_with().status == 0);
    REQUIRE(lightmaps.pages.front().height != lightmaps.pages.back().height);

    const json lit = json::parse(lit_json());
    const GodotLightmaps layers(light_data());
    const auto paths = users();
    CHECK(paths.size() == all_between(lit_json(), "\"libprobe_lightmap\":{", "}").size());
    CHECK(paths.contains("../Level/wall/wall_2/wall (copy 1)"));
    CHECK(node_at(lit, "../Level/wall/wall (probes)").contains("mesh"));
    for (const auto& [node_path, entry] : paths) {
        const json node = node_at(lit, node_path), &rectangle = node.at("extras").at("libprobe_lightmap");
        for (const json& primitive : lit["meshes"][node["mesh"].get<int>()]["primitives"])
            CHECK(primitive["attributes"].contains("TEXCOORD_1"));
        const LightmapPage& page = lightmaps.pages[rectangle["page"]];
        const std::array<float, 2> offset = rectangle["offset"], scale = rectangle["scale"];
        float worst = 0;
        for (int i = 0; i < 100; ++i) {
            const double u = std::fmod(0.1 + 0.7548776 * i, 1), v = std::fmod(0.1 + 0.5698403 * i, 1);
            const auto x = static_cast<std::size_t>((u * scale[0] + offset[0]) * page.width),
                       y = static_cast<std::size_t>((v * scale[1] + offset[1]) * page.height);
            const float lux = decode_rgb9e5(page.levels[0][y * page.width + x]).b * page.scale;
            const Rgb texel =
                layers.at(u * entry[2] + entry[0], v * entry[3] + entry[1], static_cast<std::size_t>(entry[4]));
            worst = std::max(worst, std::abs(texel.b * pi / light_scale() - lux) / (lux + 1e-6f));
        }
        CHECK(worst < 0.004f);
    }
}

TEST_CASE_METHOD(GodotExport,
                 "godot's formula gives a lamp's light on a bent normal, from BC6H pages of a bright mix") {
    use_settings(
        R"("samples": 16, "lightmaps": {"texel_size": 0.05, "directional": true, "format": "bc6h"}, "sky": {"color": [0, 0, 0]},
        "exclude_nodes": ["fine", "crowd"], "lights": [{"mode": "baked", "position": [2, -1, 3], "intensity": 1e7}])");
    bake();
    REQUIRE(export_with().err.empty());
    CHECK(light_scale() < 1e-4f);
    CHECK(lit_json().find("EXT_mesh_gpu_instancing") == std::string::npos);
    CHECK_THAT(read_file(path("lit.tscn")),
               ContainsSubstring("\"crowd (copy 1)\" parent=\"Level/wall/crowd\"]\ngi_mode = 2"));
    CHECK(read_file(path("lit.tscn")).find("Light3D") == std::string::npos);

    const LightmapMesh& mesh = lightmaps.meshes[lightmaps.instances[0].mesh];
    const std::vector<double> entry = users().at("../Level/wall");
    std::array<double, 2> uv{entry[0], entry[1]};
    for (const std::uint32_t corner : mesh.triangles[0]) {
        for (std::size_t k = 0; k < 2; ++k) uv[k] += mesh.vertices[corner].uv[k] / 3 * entry[2 + k];
    }
    const GodotLightmaps layers(light_data());
    CHECK((light_data()["uses_spherical_harmonics"] == true && light_data()["_uses_packed_directional"] == true));
    const Vec3 to_lamp = Vec3{2, -1, 3} - Vec3{1, 1, 0} * (1.0f / 3);
    for (const Vec3& normal : {Vec3{0, 0, 1}, Vec3{0.2f, 0, 0.98f}, Vec3{0, 0.2f, 0.98f}}) {
        const float lux = 1e7f * dot(normal, to_lamp) / std::pow(length(to_lamp), 3.0f);
        // Godot's form lacks the 2% by which these normals turn from the surface's. The rest is BC6H and the texel's
        // size.
        CHECK_THAT(layers.directional(uv[0], uv[1], 0, normal).g * pi / light_scale(), WithinRel(lux, 0.04f));
    }
}

TEST_CASE("a BC6H block decodes to what its encoder meant, in each mode") {
    std::uint32_t modes = 0;
    for (const float step : {1e-4f, 4e-3f, 0.02f, 0.08f, 3.0f}) {
        std::array<bake::Color, 16> texels;
        for (int i = 0; i < 16; ++i) texels[i] = {1.1f + step * i, 2.3f + step * (15 - i), 0.7f + step * i};
        const bake::Bc6hBlock block = bake::encode_bc6h(texels);
        modes |= 1U << (block.words[0] & 31);
        CHECK((decode_bc6h(block.words) == block.decoded));
    }
    CHECK(std::popcount(modes) == 4);
}

TEST_CASE_METHOD(GodotExport, "godot's tetrahedra hold the runtime's light, and keep a sealed room dark") {
    bake();
    const bake::Baked rooms = bake::bake(two_rooms(), two_rooms_settings());
    BakedLevel both = *read_probe_file(rooms.file);
    both.lightmaps = read_probe_file(level.folder() / "level.probes", {.lightmaps = true})->lightmaps;
    bake::save(level.folder() / "level.probes", write_probe_file(both));
    REQUIRE(export_with().status == 0);

    const GodotProbes probes(light_data().at("probe_data"));
    const runtime::ProbeSet baked = *runtime::ProbeSet::load(rooms.file);
    float worst = 0, brightest_in_store = 0;
    for (int i = 0; i < 200; ++i) {
        // All over the hall, to beyond its volume, and as near to the wall as a character's centre gets.
        const auto t = [i](float step) { return std::fmod(0.5f + step * static_cast<float>(i), 1.0f); };
        const Vec3 p{-0.25f - 1.5f * t(0.81917f), 0.1f + 1.8f * t(0.67104f), 2.6f * t(0.5497f) - 1.3f};
        RadianceSh light;
        add_scaled(light, probes.at(p), pi / light_scale());
        worst = std::max(worst, probe_error(light, baked.sample(p)));
        brightest_in_store = std::max(brightest_in_store, probes.at({-p.x, p.y, p.z}).c[0].g / probes.at(p).c[0].g);
    }
    CHECK(worst < 0.1f);
    CHECK(brightest_in_store < 0.001f);

    // The hall's box ends just inside its walls, since a probe has no weight on its faces.
    const std::string scene = read_file(path("lit.tscn"));
    CHECK_THAT(scene, ContainsSubstring(
                          "0, 0, 1, -1, 1, 0)\nsize = Vector3(2.1, 2.1, 3.1)\norigin_offset = Vector3(0, 0, 0)"));
}

TEST_CASE_METHOD(GodotExport, "godot's sun is that of the hour, and a project's own files are kept") {
    use_settings(
        R"("samples": 2, "lightmaps": {"texel_size": 0.2}, "exclude_nodes": ["fine"], "time_of_day": {"steps": 2, "latitude": 0})");
    bake();
    REQUIRE(export_with({"--hour", "9"}).err.empty());
    // A light shines along its -Z, and at the equator the morning's sun stands halfway up in the east.
    const auto lights = all_between(read_file(path("lit.tscn")), "Light3D", "\n\n");
    REQUIRE(lights.size() == 1);
    const std::vector<double> rows = numbers_after(lights[0], "Transform3D(");
    CHECK_THAT(rows[2], WithinAbs(0.707, 0.01));
    CHECK_THAT(rows[5], WithinAbs(0.707, 0.01));
    CHECK_THAT(numbers_after(lights[0], "light_energy =")[0] * pi / light_scale(), WithinAbs(9, 1));
    CHECK_THAT(read_file(path("project.godot")), ContainsSubstring("preview.tscn"));

    std::filesystem::rename(path("project.godot"), level.folder() / "project.godot");
    level.folder().write("lit/lit.glb.import", "edited");
    REQUIRE(export_with().status == 0);
    CHECK((!exists(path("project.godot")) && read_file(path("lit.glb.import")) == "edited"));

    const std::string with_settings = read_file(path("lit.tscn"));
    settings.files.clear();
    REQUIRE(export_with().err.empty());
    CHECK(read_file(path("lit.tscn")) == with_settings);
}

TEST_CASE_METHOD(GodotExport, "godot's light and sky are binary, and take the place of an earlier export's text") {
    level.folder().write("sky.hdr", "#?RADIANCE\n\n-Y 2 +X 1\n\x80\x80\x80\x81\x80\x80\x80\x7e");
    use_settings(R"("samples": 2, "lightmaps": {"texel_size": 0.1}, "sky": {"image": "sky.hdr"})");
    bake();
    std::filesystem::create_directory(path(""));
    json earlier{{"version", 1}, {"scene", "lit.tscn"}};
    for (const std::string name :
         {"lit.glb", "lit.lightmaps.tres", "lit.light_data.tres", "lit.sky.tres", "lit.tscn"}) {
        level.folder().write("lit/" + name, "old");
        earlier["files"].push_back(name);
    }
    if (GENERATE(false, true)) earlier.erase("files");  // As version 0.2 wrote it.
    level.folder().write("lit/godot.json", earlier.dump());
    level.folder().write("lit/mine.tres", "mine");
    REQUIRE(export_with().status == 0);

    for (const auto& entry : std::filesystem::directory_iterator(path("")))
        CHECK((entry.path().extension() == ".tres") == (entry.path().filename() == "mine.tres"));
    CHECK((all_between(read_file(path("lit.tscn")), "\" path=\"", "\"") ==
           std::vector<std::string>{"lit.glb", "lit.lmbake", "lit.sky.res"}));
    CHECK(light_data()["class"] == "LightmapGIData");
    const json sky = GodotResource::read(path("lit.sky.res"));
    CHECK(sky["class"] == "ImageTexture");
    CHECK_THAT(godot_texel(sky["image"], 0.3, 0.01).g / light_scale(), WithinRel(1, 0.01));
    CHECK_THAT(godot_texel(sky["image"], 0.3, 0.99).g / light_scale(), WithinRel(0.125, 0.01));
}

TEST_CASE_METHOD(GodotExport,
                 "in godot, glass and what is shadowless in the bake cast no shadow, and what moves does") {
    level.set("/materials/1", R"({"name": "pane", "pbrMetallicRoughness": {"metallicFactor": 0},
        "extensions": {"KHR_materials_transmission": {"transmissionFactor": 0.8}}})");
    level.set("/materials/2",
              R"({"name": "chrome", "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}})");
    level.set("/materials/3", R"({"name": "veil"})");
    for (const std::size_t material : {1, 2, 3}) {
        const std::string primitive = "/meshes/0/primitives/" + std::to_string(material);
        const auto z = static_cast<float>(material);
        level.set(primitive + "/attributes/POSITION", level.add_accessor<float>({0, 0, z, 1, 0, z, 0, 1, z}, 3));
        level.set(primitive + "/material", material);
    }
    use_settings(
        R"("samples": 2, "lightmaps": {"texel_size": 0.1}, "sky": {"color": [1, 1, 1]}, "exclude_nodes": ["fine"],
        "no_shadow_nodes": ["shy"], "material_overrides": [{"names": ["veil"], "shadow": false}])");
    bake();
    REQUIRE(export_with().status == 0);

    for (const char* name : {"wall", "door"}) CHECK_THAT(properties_of(name), !ContainsSubstring("cast_shadow"));
    CHECK_THAT(properties_of("door"), ContainsSubstring("gi_mode = 2"));
    for (const char* name : {"shy", "wall (no shadow)"})
        CHECK_THAT(properties_of(name), ContainsSubstring("cast_shadow = 0"));
    CHECK(users().at("../Level/wall/wall (no shadow)") == users().at("../Level/wall"));
    const json lit = json::parse(lit_json());
    const auto materials_of = [&](const std::string& node_path) {
        std::map<std::string, json> materials;
        for (const json& primitive : lit["meshes"][node_at(lit, node_path).at("mesh").get<int>()]["primitives"]) {
            const json& material = lit["materials"][primitive["material"].get<int>()];
            materials[material["name"]] = material;
        }
        return materials;
    };
    const auto solid = materials_of("../Level/wall"), clear = materials_of("../Level/wall/wall (no shadow)");
    REQUIRE((solid.size() == 2 && clear.size() == 2));
    CHECK((!solid.at("chrome").contains("alphaMode") && clear.contains("veil")));
    CHECK(clear.at("pane").at("alphaMode") == "BLEND");
    CHECK_THAT(clear.at("pane")["pbrMetallicRoughness"]["baseColorFactor"][3].get<double>(), WithinAbs(0.2, 1e-5));
}

TEST_CASE_METHOD(GodotExport, "godot draws no collision mesh, and one level of detail at a time") {
    level.set("/animations/0/channels/0/target/node", 10);
    level.set("/nodes", R"([{"name": "floor-col", "mesh": 0},
        {"name": "ramp-colonly", "mesh": 0}, {"name": "UCX_crate_01", "mesh": 0}, {"name": "walk-navmesh", "mesh": 0},
        {"name": "rock_LOD0", "mesh": 0, "translation": [3, 0, 0]}, {"name": "rock_LOD1", "mesh": 0, "translation": [3, 0, 0]},
        {"name": "rock_LOD2", "mesh": 0, "translation": [3, 0, 0]},
        {"name": "tree", "mesh": 0, "translation": [6, 0, 0], "extensions": {"MSFT_lod": {"ids": [8]}}},
        {"name": "far tree", "mesh": 0, "translation": [6, 0, 0]},
        {"name": "npc_LOD1", "mesh": 0}, {"name": "pivot"}])");
    level.set("/scenes/0/nodes", "[0, 1, 2, 3, 4, 5, 6, 7, 9, 10]");
    use_settings(R"("samples": 2, "lightmaps": {"texel_size": 0.1}, "sky": {"color": [1, 1, 1]},
        "exclude_nodes": ["rock_LOD2", "npc*"])");
    bake();
    REQUIRE(export_with().status == 0);

    for (const char* name : {"ramp-colonly", "UCX_crate_01", "walk-navmesh", "rock_LOD2"})
        CHECK(properties_of(name) == "absent");
    const json lit = json::parse(lit_json());
    const auto shape_of = [&](const std::string& name) {
        const json collider = node_at(lit, "../Level/" + name + "/" + name + " (collider)");
        if (collider.is_null()) return json("none");
        const int shape = collider["extensions"]["OMI_physics_body"]["collider"]["shape"];
        return lit["extensions"]["OMI_physics_shape"]["shapes"][shape]["type"];
    };
    CHECK((shape_of("floor-col") == "trimesh" && users().contains("../Level/floor-col")));
    CHECK((shape_of("ramp-colonly") == "trimesh" && !node_at(lit, "../Level/ramp-colonly").contains("mesh")));
    CHECK((shape_of("UCX_crate_01") == "convex" && shape_of("walk-navmesh") == "none" && shape_of("tree") == "none"));
    CHECK_THAT(properties_of("npc_LOD1"), ContainsSubstring("gi_mode = 2"));

    for (const auto& [finest, coarser] : {std::pair{"rock_LOD0", "rock_LOD1"}, {"tree", "far tree"}}) {
        const double end = numbers_after(properties_of(finest), "visibility_range_end =").at(0);
        CHECK_THAT(end, WithinRel(6 * std::sqrt(2.0), 0.01));
        CHECK_THAT(numbers_after(properties_of(coarser), "visibility_range_begin =").at(0), WithinRel(end, 1e-4));
        CHECK_THAT(properties_of(coarser), !ContainsSubstring("range_end") && !ContainsSubstring("cast_shadow"));
        CHECK(users().contains(std::string("../Level/") + coarser));
    }
}

TEST_CASE_METHOD(GodotExport, "a lamp's decay is warned of only where the format lacks it") {
    use_settings(R"("samples": 2, "lightmaps": {"texel_size": 0.1}, "lights": [{"decay": 1, "position": [0, 9, 0]}])");
    bake();
    format = GENERATE("godot", "gltf");
    const auto result = export_with();
    REQUIRE(result.status == 0);
    CHECK((result.err.find("decay") != std::string::npos) == (format == "gltf"));
}

TEST_CASE_METHOD(GodotExport, "a level of godot's add-on gets only its meshes and its light, in its own units") {
    level.set("/asset/extras/libprobe_godot_addon", 1);
    use_settings(R"("samples": 2, "lightmaps": {"texel_size": 0.1}, "sky": {"color": [500, 500, 500]},
        "exclude_nodes": ["fine", "crowd"], "lights": [{"falloff": "linear", "range": 1, "position": [0, 9, 0]}])");
    bake();
    REQUIRE(export_with().err.empty());
    const json manifest = json::parse(read_file(path("godot.json")));
    CHECK((manifest["files"] == json{"lit.glb", "lit.lmbake"} && !exists(path("project.godot"))));
    CHECK(!light_data().contains("user_data"));

    const json &wall = manifest["parts"].at(0), &door = manifest["parts"].at(1);
    CHECK((wall["node"] == 0 && door["node"] == 1 && !door.contains("layer")));
    const std::array<double, 4> rectangle = wall.at("rectangle");
    const LightmapMesh& mesh = lightmaps.meshes[lightmaps.instances[0].mesh];
    std::array<double, 2> uv{rectangle[0], rectangle[1]};
    for (const std::uint32_t corner : mesh.triangles[0]) {
        for (std::size_t k = 0; k < 2; ++k) uv[k] += mesh.vertices[corner].uv[k] / 3 * rectangle[2 + k];
    }
    // Under an even sky, E / pi is its radiance.
    CHECK_THAT(GodotLightmaps(light_data()).at(uv[0], uv[1], wall.at("layer")).g, WithinRel(500, 0.02));
}
