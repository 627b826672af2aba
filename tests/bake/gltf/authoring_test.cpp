// What a level's units and names say.

#include "bake/gltf/gltf_builder.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

TEST_CASE("unit_scale brings meshes, lights and placements to metres") {
    GltfBuilder gltf;
    gltf.set("/extensions",
             R"({"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 8, "range": 400}]}})");
    gltf.set("/nodes", R"([{"mesh": 0, "translation": [100, 0, 0], "scale": [200, 200, 200], "children": [1, 2]},
        {"translation": [0, 1, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}},
        {"extras": {"libprobe": "volume", "libprobe_spacing": 0.5}}])");
    const bake::Scene scene = gltf.load({.unit_scale = 0.01f}).scene;
    CHECK(all_near(world_corners(scene), {{1, 0, 0}, {3, 0, 0}, {1, 2, 0}}));
    CHECK(all_near({scene.lights.at(0).position, scene.volumes.at(0).bounds.max}, {{1, 2, 0}, {3, 2, 2}}));
    CHECK_THAT(scene.lights[0].range, WithinRel(4, 1e-6));
    CHECK(scene.lights[0].intensity == 8);
    CHECK(scene.volumes[0].spacing == 0.5f);
    CHECK_THAT(gltf.refusal({.unit_scale = 0}), ContainsSubstring("unit_scale = 0"));
}

TEST_CASE("a node and its children cast no shadow by name or by extras") {
    GltfBuilder gltf;
    gltf.set("/nodes", R"([{"mesh": 0, "children": [1, 3]}, {"name": "Bulb.1", "children": [2]}, {"mesh": 0},
        {"mesh": 0, "children": [4], "extras": {"libprobe_shadow": 0}}, {"mesh": 0, "extras": {"libprobe_shadow": true}}])");
    std::vector<bool> casts;
    const bake::Scene scene = gltf.load({.no_shadow_nodes{"Bulb*"}}).scene;
    std::ranges::transform(scene.instances, std::back_inserter(casts), &bake::Instance::casts_shadow);
    CHECK(casts == std::vector{true, false, false, true});
    CHECK(gltf.load({.no_shadow_nodes{"bulb"}}).diagnostics.at(0).code == "unmatched-pattern");
}

TEST_CASE("a mesh that is named like a collision shape is left out") {
    const auto [name, is_collider] = GENERATE(table<std::string, bool>({{"Wall-colonly", true},
                                                                        {"UCX_Wall_01", true},
                                                                        {"wall_collider.002", true},
                                                                        {"BoxCollider", true},
                                                                        {"Collision", true},
                                                                        {"Wall-col", false},
                                                                        {"Colonnade", false},
                                                                        {"Fern_NoCollision", false},
                                                                        {"Floor [collider]", false},
                                                                        {"usp", false}}));
    GltfBuilder gltf;
    gltf.set("/nodes", R"([{"mesh": 0, "children": [1]}, {"children": [2], "name": ")" + name + R"("}, {"mesh": 0}])");
    CAPTURE(name);
    const bake::LoadedScene loaded = gltf.load();
    CHECK(loaded.scene.instances.size() == (is_collider ? 1 : 2));
    CHECK(loaded.warnings.empty());
    CHECK(gltf.load({.keep_nodes{name}}).scene.instances.size() == 2);
}

TEST_CASE("levels of detail are ranked by their names or by MSFT_lod, and only the finest casts a shadow") {
    GltfBuilder gltf;
    gltf.set("/nodes", R"([{"children": [1, 2, 3, 4, 5, 6, 7], "translation": [0, 5, 0]},
        {"name": "Rock_LOD10", "mesh": 0}, {"name": "Rock_LOD0", "mesh": 0}, {"name": "Rock_LOD2", "mesh": 0},
        {"name": "Tree_LOD1", "mesh": 0},
        {"name": "Rock_LOD0.001", "mesh": 0}, {"name": "Rock_LOD1.001", "mesh": 0, "translation": [9, 0, 0]},
        {"mesh": 0, "extensions": {"MSFT_lod": {"ids": [8]}}}, {"mesh": 0}])");
    const auto levels = [&](const bake::Settings& settings) {
        std::vector<std::uint32_t> found;
        for (const bake::Instance& instance : gltf.load(settings).scene.instances) {
            CHECK(instance.casts_shadow == (instance.lod == 0));
            CHECK(instance.transform.translation.y == 5);
            found.push_back(instance.lod);
        }
        return found;
    };
    CHECK(levels({}) == std::vector<std::uint32_t>{2, 0, 1, 0, 0, 0, 0, 1});
    CHECK(levels({.keep_nodes{"*"}}) == std::vector<std::uint32_t>(7));
}
