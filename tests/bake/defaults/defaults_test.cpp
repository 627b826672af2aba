// What a level plainly means is done with no setting, and each rule can be overruled.

#include <fmt/core.h>

#include "bake/gltf/gltf_builder.hpp"
#include "bake/trace/closed_forms.hpp"
#include "libprobe/bake/bake.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

std::string paint(float albedo, const std::string& more = "", float alpha = 1) {
    return fmt::format(
        R"({{"pbrMetallicRoughness": {{"baseColorFactor": [{0}, {0}, {0}, {1}], "metallicFactor": 0}}{2}{3}}})", albedo,
        alpha, more.empty() ? "" : ", ", more);
}

const std::string unlit = R"("extensions": {"KHR_materials_unlit": {}})", blended = R"("alphaMode": "BLEND")";

class Yard {
protected:
    Yard() { gltf.clear(); }

    void add_ground(float albedo = 0) { gltf.add_node("Ground", {sheet(0, 4)}, paint(albedo)); }
    static Quad sheet(float height, float half = 4000, Facing facing = Facing::outward) {
        return face({{-half, -1, -half}, {half, height, half}}, 1, 1, facing);
    }

    void expect(const Vec3& at, const RadianceSh& truth, std::uint32_t samples = 1024) const {
        expect_light(gltf.load(settings).scene, settings, at, truth, samples);
    }
    void expect_darkness(const Vec3& at) const {
        const bake::Scene scene = gltf.load(settings).scene;
        CHECK(bake::trace_probe(bake::World(scene, settings).tracer(), bake::to_eigen(at), {0, 64}, 0).sh ==
              RadianceSh{});
    }
    /// As "rule:subject".
    [[nodiscard]] std::vector<std::string> applied() const {
        std::vector<std::string> rules;
        for (const bake::AppliedDefault& rule : bake::plan(gltf.load(settings).scene, settings).defaults)
            rules.push_back(rule.rule + ':' + rule.subject);
        return rules;
    }

    using Rules = std::vector<std::string>;
    static inline const bake::Light noon{.type = bake::LightType::directional, .mode = bake::LightMode::baked};
    const RadianceSh in_the_sun = light_from({0, 1, 0}, white);
    GltfBuilder gltf;
    bake::Settings settings{.lights{noon}};
};

}  // namespace

TEST_CASE_METHOD(Yard,
                 "a floor reflects 0.8 with no material, 0.9 if it is white, and mid grey if its texture is unread") {
    const auto [material, albedo] = GENERATE(table<std::string, float>(
        {{"", 0.8f}, {paint(1), 0.9f}, {R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})", 0.21586f}}));
    gltf.add_texture("no image");
    gltf.add_node("Floor", {sheet(0)}, material);
    settings.lights[0].mode = bake::LightMode::indirect;
    expect({0, 1, 0}, light_from_below(white * (albedo / pi)));
}

TEST_CASE_METHOD(Yard, "a closed white room has the finite light of max_albedo") {
    gltf.add_node("Room", faces(cube(1), Facing::inward), paint(1, R"("emissiveFactor": [1, 1, 1])"));
    settings.max_albedo = GENERATE(bake::Settings{}.max_albedo, 0.5f);
    expect({}, uniform_light(white * (1 / (1 - settings.max_albedo))));
}

TEST_CASE_METHOD(Yard, "what an engine does not draw there, or does not let shade, casts no shadow unless it is kept") {
    add_ground();
    std::string rule, node;
    SECTION("a collision mesh") {
        node = gltf.add_node("UCX_Roof", {sheet(2, 2)}, paint(0));
        rule = "collision-mesh:UCX_Roof";
    }
    SECTION("an animated node") {
        node = gltf.add_node("Lift", {sheet(2, 2)}, paint(0));
        gltf.set("/animations",
                 fmt::format(R"([{{"samplers": [{{"input": {}, "output": {}}}],
            "channels": [{{"sampler": 0, "target": {{"node": 2, "path": "translation"}}}}]}}])",
                             gltf.add_accessor<float>({0, 1}, 1), gltf.add_accessor<float>({0, 0, 0, 0, 3, 0}, 3)));
        rule = "moving:Lift";
    }
    SECTION("a dome by its name") {
        node = gltf.add_node("SkyDome", faces(cube(40), Facing::inward), paint(0));
        rule = "sky-dome:SkyDome";
    }
    SECTION("a dome by its material") {
        node = gltf.add_node("Sphere", faces(cube(40), Facing::inward), paint(0, unlit));
        rule = "sky-dome:Sphere";
    }
    CHECK(applied() == Rules{rule});
    expect({0, 1, 0}, in_the_sun);

    settings.keep_nodes = {rule.substr(rule.find(':') + 1)};
    expect_darkness({0, 1, 0});
    settings.keep_nodes.clear();
    for (const char* extras : {R"({"libprobe_keep": true})", R"({"libprobe_shadow": true})"}) {
        gltf.set(node + "/extras", extras);
        expect_darkness({0, 1, 0});
    }
}

TEST_CASE_METHOD(Yard, "a dome and its clouds get no lightmap, and the probes keep to the ground") {
    add_ground();
    gltf.add_node("Cloud on a sign", faces({{-1, 0, -1}, {1, 1, -0.5f}}, Facing::outward), paint(0));
    gltf.add_node("Clouds", faces({{-15, 20, -15}, {15, 22, 15}}, Facing::outward), paint(0));
    expect_darkness({0, 1, 0});  // With no dome, they are objects like any other.

    gltf.add_node("Sky", faces(cube(100), Facing::inward), paint(0));
    CHECK(applied() == Rules{"sky-dome:Sky", "sky-dome:Clouds"});
    expect({0, 1, 0}, in_the_sun);
    const bake::Scene scene = gltf.load(settings).scene;
    for (const bake::Instance& instance : scene.instances) {
        const bool is_sky = instance.name == "Sky" || instance.name == "Clouds";
        CHECK((instance.lightmap == bake::LightmapUse::never) == is_sky);
    }
    CHECK(bake::plan(scene, settings).grids.at(0).bounds.max.y < 2);
}

TEST_CASE_METHOD(Yard, "a shed, a cave and a node whose animation stands still keep their shadows") {
    add_ground();
    gltf.add_node("Cover", faces(cube(GENERATE(2.0f, 80.0f)), Facing::inward), paint(0.5f));
    gltf.set("/animations",
             fmt::format(R"([{{"samplers": [{{"input": {}, "output": {}}}],
        "channels": [{{"sampler": 0, "target": {{"node": 2, "path": "translation"}}}}]}}])",
                         gltf.add_accessor<float>({0, 1}, 1), gltf.add_accessor<float>({0, 0, 0, 0, 0, 0}, 3)));
    CHECK(applied().empty());
    expect_darkness({0, 1, 0});
}

TEST_CASE_METHOD(Yard, "a lamp shines through its bulb, also where one mesh holds the bulb and a roof") {
    add_ground();
    std::vector<Quad> quads = faces({{-0.1f, 1.9f, -0.1f}, {0.1f, 2.1f, 0.1f}});
    const bool has_roof = GENERATE(false, true);
    if (has_roof) quads.push_back(sheet(2.5f, 4));
    gltf.add_node("Bulb", quads, paint(0));
    gltf.add_node("Globe", faces({{-0.2f, 1.8f, -0.2f}, {0.2f, 2.2f, 0.2f}}), paint(0));
    settings.lights = {{.mode = bake::LightMode::baked, .position{0, 2, 0}}};
    CHECK(applied() == Rules{"bulb:Bulb", "bulb:Globe"});
    expect({0, 1, 0}, in_the_sun);
    if (has_roof) expect_darkness({0, 3, 0});
    settings.keep_nodes = {"Globe"};
    expect_darkness({0, 1, 0});
}

TEST_CASE_METHOD(Yard, "a decal is paint: it reflects its share, and does not shade the rest") {
    gltf.add_node("Floor", {sheet(0, 400)}, paint(0.8f));
    const auto facing = GENERATE(Facing::outward, Facing::inward);
    gltf.add_node("Stain", {sheet(0.01f, 400, facing)}, paint(0.2f, blended + R"(, "doubleSided": true)", 0.5f));
    settings.lights[0].mode = bake::LightMode::indirect;
    CHECK(applied() == Rules{"decal:Stain"});
    expect({0, 0.2f, 0}, light_from_below(white * ((0.8f + 0.2f) / 2 / pi)), 4096);
}

TEST_CASE_METHOD(Yard, "a blended sheet with triangles for each side shades once") {
    gltf.add_node("Awning", {sheet(2, 400), sheet(2, 400, Facing::inward)}, paint(0, blended, 0.25f));
    settings = {.sky{.color = white}};
    expect({0, 1.9f, 0}, sum_of(uniform_light(white * 0.75f), light_from_below(white * 0.25f)), 4096);
}

TEST_CASE_METHOD(Yard, "a translucent sheet scatters its share out of the far side") {
    gltf.add_node("Blind", {sheet(0)}, paint(0.8f, R"("extensions": {"KHR_materials_diffuse_transmission":
        {"diffuseTransmissionFactor": 0.25, "diffuseTransmissionColorFactor": [0.8, 0.4, 0]}})"));
    settings.lights = {{.type = bake::LightType::directional, .intensity = pi, .direction{0, 1, 0}}};
    expect({0, 1, 0}, light_from_below(Rgb{0.8f, 0.4f, 0} * 0.25f), 32768);
    settings.lights[0].direction.y = -1;
    expect({0, 1, 0}, light_from_below(white * (0.8f * 0.75f)), 8192);
}

TEST_CASE_METHOD(Yard, "one LED under an open sky leaves the daylight on, and a lamp or a sealed room does not") {
    add_ground(0.5f);
    settings = {};
    const auto has_daylight = [&] { return bake::gather_lighting(gltf.load().scene, settings).is_default_daylight; };
    gltf.add_node("LED", faces({{1, 0, 1}, {1.02f, 0.02f, 1.02f}}), paint(0, R"("emissiveFactor": [1, 1, 1])"));
    CHECK(has_daylight());
    SECTION("a lamp") {
        gltf.add_node("Panel", {sheet(3, 1)}, paint(0, R"("emissiveFactor": [1, 1, 1])"));
    }
    SECTION("a room") {
        gltf.add_node("Room", faces(cube(3), Facing::inward), paint(0.5f));
    }
    CHECK_FALSE(has_daylight());
}

TEST_CASE_METHOD(Yard, "a level's own sun gives way to a time of day") {
    gltf.set("/extensions", R"({"KHR_lights_punctual": {"lights": [{"type": "directional"}]}})");
    gltf.set("/nodes/0", R"({"name": "Sun", "extensions": {"KHR_lights_punctual": {"light": 0}}})")
        .set("/scenes/0/nodes", "[0]");
    settings = {.scene_lights{.mode = bake::LightMode::baked}, .time_of_day = bake::TimeOfDay{.steps = 2, .hour = 0}};
    CHECK(applied() == Rules{"own-sun:Sun"});
    expect_darkness({});
    settings.keep_nodes = {"Sun"};
    expect({}, light_from({0, 0, 1}, white));
}

TEST_CASE_METHOD(Yard, "Blender's lamps beside light in other units stop a bake, and name their setting") {
    add_ground(0.5f);
    const auto set_lamp = [&](double candela) {
        gltf.set("/extensions/KHR_lights_punctual/lights",
                 fmt::format(R"([{{"type": "point", "intensity": {}}}])", candela));
    };
    const auto outcome = [&](bake::Settings given) {
        given.volumes = {{"", {{0, 1, 0}, {0, 1, 0}}}};
        given.reflection_probes = bake::no_reflection_probes;
        given.samples = 1;
        return refusal_of([&] { return bake::bake(gltf.load(given).scene, given); });
    };
    const double unitless = 100 / (4 * std::numbers::pi);
    const bake::Sky world{.color = white};
    set_lamp(683 * unitless);
    gltf.set("/nodes/0", R"({"translation": [0, 2, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}})")
        .set("/scenes/0/nodes/-", "0");
    CHECK(outcome({.sky = world}) == "accepted");

    gltf.set("/asset/generator", R"("Khronos glTF Blender I/O v4.0.44")");
    CHECK(outcome({}) == "accepted");
    CHECK_THAT(outcome({.sky = world}), ContainsSubstring(R"("scene_lights": {"scale": 0.001464})"));
    CHECK_THAT(outcome({.time_of_day = bake::TimeOfDay{.steps = 2}}), ContainsSubstring("daylight"));
    CHECK_THAT(outcome({.lights{{.intensity = 10, .position{1, 2, 0}}}}),
               ContainsSubstring("the lights of the settings"));
    CHECK(outcome({.sky{.color{3000, 4000, 6000}}}) == "accepted");
    CHECK(outcome({.sky = world, .scene_lights{.is_scale_given = true}}) == "accepted");
    CHECK(outcome({.sky = world, .silence{"blender-units"}}) == "accepted");
    gltf.add_node("LED", faces(cube(0.01f)), paint(0, R"("emissiveFactor": [1, 1, 1])"));
    CHECK(outcome({}) == "accepted");
    gltf.add_node("Panel", {sheet(3, 2)}, paint(0, R"("emissiveFactor": [1, 1, 1])"));
    CHECK_THAT(outcome({}), ContainsSubstring("emissive"));
    set_lamp(unitless);
    CHECK(outcome({.sky = world}) == "accepted");
}

TEST_CASE_METHOD(Yard, "an extension that changes light and is not read is named") {
    gltf.set("/extensionsUsed",
             R"(["EXT_lights_image_based", "KHR_materials_sheen", "KHR_materials_unlit", "OMI_audio"])");
    const std::vector<bake::Warning> warnings = gltf.load().diagnostics;
    REQUIRE(warnings.size() == 1);
    CHECK((warnings[0].code == "extension-unread" && warnings[0].subject == "EXT_lights_image_based"));
    CHECK(applied() == Rules{"ignored-extension:KHR_materials_sheen"});
}
