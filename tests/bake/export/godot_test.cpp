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

    /// By a path from the LightmapGI: the offset and the scale of its rectangle, its slice, and -1.
    [[nodiscard]] std::vector<double> user(const std::string& node_path) const {
        return numbers_after(read_file(path("lit.light_data.tres")), "NodePath(\"" + node_path + "\"), Rect2(");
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
    const GodotLightmaps layers(path("lit.lightmaps.tres"));
    const auto paths = all_between(read_file(path("lit.light_data.tres")), "NodePath(\"", "\")");
    CHECK(paths.size() == all_between(lit_json(), "\"libprobe_lightmap\":{", "}").size());
    CHECK(std::ranges::count(paths, "../Level/wall/wall_2/wall (copy 1)") == 1);
    CHECK(node_at(lit, "../Level/wall/wall (probes)").contains("mesh"));
    for (const std::string& node_path : paths) {
        const json node = node_at(lit, node_path), &rectangle = node.at("extras").at("libprobe_lightmap");
        for (const json& primitive : lit["meshes"][node["mesh"].get<int>()]["primitives"])
            CHECK(primitive["attributes"].contains("TEXCOORD_1"));
        const LightmapPage& page = lightmaps.pages[rectangle["page"]];
        const std::array<float, 2> offset = rectangle["offset"], scale = rectangle["scale"];
        const std::vector<double> entry = user(node_path);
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
    const std::vector<double> entry = user("../Level/wall");
    std::array<double, 2> uv{entry[0], entry[1]};
    for (const std::uint32_t corner : mesh.triangles[0]) {
        for (std::size_t k = 0; k < 2; ++k) uv[k] += mesh.vertices[corner].uv[k] / 3 * entry[2 + k];
    }
    const GodotLightmaps layers(path("lit.lightmaps.tres"));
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

    const GodotProbes probes(read_file(path("lit.light_data.tres")));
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
