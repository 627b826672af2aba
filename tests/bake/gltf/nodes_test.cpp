#include <fmt/core.h>

#include <numbers>

#include "bake/gltf/gltf_builder.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

std::vector<std::string> instance_names(const bake::Scene& scene) {
    std::vector<std::string> names(scene.instances.size());
    std::ranges::transform(scene.instances, names.begin(), &bake::Instance::name);
    return names;
}

}  // namespace

TEST_CASE("a node scales, rotates and translates, and then its parent does") {
    GltfBuilder gltf;
    gltf.set("/nodes", R"([{"children": [1], "matrix": [-1,0,0,0, 0,1,0,0, 0,0,1,0, 10,0,0,1]},
        {"mesh": 0, "scale": [2, 3, 1], "rotation": [0, 0, 0.707, 0.707], "translation": [0, 0, 5]}])");
    const std::vector<Vec3> expected{{10, 0, 5}, {10, 2, 5}, {13, 0, 5}};
    CHECK(all_near(world_corners(gltf.load().scene), expected));
    CHECK(all_near(world_corners(gltf.set("/scenes/0/nodes", "[1, 0]").load().scene), expected));
}

TEST_CASE("the default scene is baked, or the first, or every tree") {
    GltfBuilder gltf;
    gltf.set("/nodes", R"([{"mesh": 0, "name": "a"}, {"mesh": 0, "name": "b"}])").set("/scenes/1/nodes", "[1]");
    CHECK(instance_names(gltf.load().scene) == std::vector<std::string>{"a"});
    CHECK(instance_names(gltf.set("/scene", 1).load().scene) == std::vector<std::string>{"b"});
    CHECK(instance_names(gltf.set("/scene", "null").set("/scenes", "null").load().scene) ==
          std::vector<std::string>{"a", "b"});
}

TEST_CASE("GPU instances share one mesh, and lie in their node's space") {
    GltfBuilder gltf;
    const std::string attributes = "/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes";
    gltf.set("/nodes/0/scale", "[2, 2, 2]")
        .set(attributes + "/TRANSLATION", gltf.add_accessor<float>({0, 0, 0, 0, 0, 3}, 3))
        .set(attributes + "/ROTATION", gltf.add_accessor<std::int8_t>({0, 0, 0, 127, 0, 0, 127, 0}, 4, true));
    const bake::Scene scene = gltf.load().scene;
    CHECK(scene.meshes.size() == 1);
    CHECK(all_near(world_corners(scene), {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {0, 0, 6}, {-2, 0, 6}, {0, -2, 6}}));
}

TEST_CASE("lights and cameras look along their node's -Z, and its scale changes no light") {
    GltfBuilder gltf;
    gltf.set("/extensions/KHR_lights_punctual/lights",
             R"([{"type": "spot", "intensity": 8, "range": 4, "color": [1, 0.5, 0],
            "spot": {"innerConeAngle": 0.25, "outerConeAngle": 0.5}}])")
        .set("/cameras/0", R"({"type": "perspective", "perspective": {"yfov": 0.75, "znear": 0.1}})")
        .set("/nodes/0", R"({"translation": [1, 2, 3], "rotation": [-0.70710678, 0, 0, 0.70710678], "scale": [5, 5, 5],
            "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}})");
    const bake::Scene scene = gltf.load().scene;
    const bake::Light& light = scene.lights.at(0);
    CHECK(light.type == bake::LightType::spot);
    CHECK(all_near({light.position, light.direction}, {{1, 2, 3}, {0, -1, 0}}));
    CHECK(light.color == Rgb{1, 0.5f, 0});
    CHECK(std::array{light.intensity, light.range, light.inner_cone, light.outer_cone} ==
          std::array{8.0f, 4.0f, 0.25f, 0.5f});
    CHECK(scene.cameras.at(0).vertical_fov == 0.75f);
    CHECK(scene.cameras.at(0).transform.translation == Vec3{1, 2, 3});
}

TEST_CASE("nodes are left out with their children by name, extras or visibility") {
    GltfBuilder gltf;
    gltf.set("/nodes", R"([{"name": "wall", "mesh": 0, "children": [1, 3, 4], "extras": "a note"},
        {"name": "npc_guard", "children": [2]}, {"name": "sword", "mesh": 0},
        {"name": "door", "mesh": 0, "extras": {"libprobe": "exclude", "hinge": 2}},
        {"name": "ghost", "mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}}])");
    CHECK(instance_names(gltf.load().scene) == std::vector<std::string>{"wall", "sword"});

    const bake::LoadedScene loaded = gltf.load({.exclude_nodes{"npc_*", "Wall"}});
    CHECK(instance_names(loaded.scene) == std::vector<std::string>{"wall"});
    REQUIRE(loaded.warnings.size() == 1);
    CHECK_THAT(loaded.warnings[0], ContainsSubstring("no node is named \"Wall\""));
}

TEST_CASE("name patterns have only * and ?") {
    const auto matches_pattern = [](const std::string& name, const std::string& pattern) {
        return GltfBuilder()
            .set("/nodes/0/name", '"' + name + '"')
            .load({.exclude_nodes{pattern}})
            .scene.instances.empty();
    };
    CHECK(matches_pattern("Door.001", "Door*"));
    CHECK(matches_pattern("Door", "Door*"));
    CHECK(matches_pattern("a_b_b_c", "*_b_c"));
    CHECK(matches_pattern("Tür [2]", "T?r [2]"));
    CHECK_FALSE(matches_pattern("Door.001", "Door"));
    CHECK_FALSE(matches_pattern("Door", "Door?"));
    CHECK_FALSE(matches_pattern(std::string(200, 'a'), "*a*a*a*a*a*a*a*a*a*a*b"));
}

TEST_CASE("empties place volumes and reflection probes") {
    GltfBuilder gltf;
    gltf.set("/scenes/0/nodes", "[0, 1, 2, 4]").set("/nodes", R"([
        {"name": "hall", "mesh": 0, "translation": [0, 2, 0], "scale": [4, 2, 1], "rotation": [0, 0.70710678, 0, 0.70710678],
         "extras": {"libprobe": "volume", "libprobe_spacing": 0.5}},
        {"extras": {"libprobe": "volume", "libprobe_counts": [2, 3, 4]}},
        {"scale": [2, 2, 2], "children": [3], "extras": {"libprobe": "reflection", "libprobe_resolution": 64}},
        {"translation": [0.5, 0, 0], "extras": {"libprobe": "capture"}},
        {"translation": [7, 0, 0], "extras": {"libprobe": "reflection", "libprobe_box": 0}}])");
    const bake::Scene scene = gltf.load().scene;
    CHECK(scene.instances.empty());
    const bake::VolumePlacement& hall = scene.volumes.at(0);
    CHECK((hall.name == "hall" && hall.spacing == 0.5f));
    CHECK(all_near({hall.bounds.min, hall.bounds.max}, {{-1, 0, -4}, {1, 4, 4}}));
    CHECK((scene.volumes.at(1).counts == std::array<std::uint32_t, 3>{2, 3, 4}));
    const bake::ReflectionPlacement &room = scene.reflection_probes.at(0), &far = scene.reflection_probes.at(1);
    CHECK((room.position == Vec3{1, 0, 0} && room.resolution == 64 && room.box == Box{{-2, -2, -2}, {2, 2, 2}}));
    CHECK((far.position == Vec3{7, 0, 0} && !far.box));
    CHECK_FALSE(room.turned_box);

    gltf.set("/nodes/2/rotation", "[0, 0.28, 0, 0.96]").set("/nodes/2/scale", "[3, 1, 2]");
    const TurnedBox turned = gltf.load().scene.reflection_probes.at(0).turned_box.value_or(TurnedBox{});
    const auto [x, y, z, w] = turned.rotation;
    CHECK(all_near({turned.center, turned.size, {x, y / w, z}}, {{0, 0, 0}, {6, 2, 4}, {0, 0.28f / 0.96f, 0}}));

    CHECK_THAT(gltf.set("/nodes/0/extras/libprobe_spacing", "0").refusal(),
               ContainsSubstring("node \"hall\"") && ContainsSubstring("spacing = 0"));
    CHECK_THAT(gltf.set("/nodes/0/extras/libprobe_spaceing", 1).refusal(),
               ContainsSubstring("Did you mean \"libprobe_spacing\""));
    CHECK_THAT(gltf.set("/nodes/0/extras/libprobe", R"("Volume")").refusal(),
               ContainsSubstring("Did you mean \"volume\""));
}
