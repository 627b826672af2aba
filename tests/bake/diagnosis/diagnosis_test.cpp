// Each fault is tried beside the sound level that is most like it.

#include "io/warnings.hpp"
#include "libprobe/bake/bake.hpp"
#include "libprobe/runtime/probe_set.hpp"
#include "libprobe/vector_math.hpp"
#include "support/catch.hpp"
#include "support/programs.hpp"
#include "support/scenes.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

using Findings = std::vector<std::string>;

Findings findings_in(const bake::Report& report) {
    Findings found;
    for (const bake::Warning& warning : report.diagnostics) found.push_back(warning.code + ':' + warning.subject);
    return found;
}

class Patient {
protected:
    void add(const std::string& name, const Box& box, Facing facing = Facing::outward,
             const bake::Material& material = grey(0.5f)) {
        add_box(scene, box, material, facing);
        scene.instances.back().name = name;
    }
    void add_sheet(const std::string& name, const Box& box) {
        add_quads(scene, {face(box, 1, 1)}, grey(0.5f));
        scene.instances.back().name = name;
    }
    void add_room() { add("Room", cube(2), Facing::inward); }

    [[nodiscard]] Findings findings() const { return findings_in(bake::diagnose(scene, settings)); }
    [[nodiscard]] std::string message() const { return bake::diagnose(scene, settings).warnings.at(0); }

    static inline const bake::Light sun{.type = bake::LightType::directional, .direction{0.2f, -1, 0.1f}};
    bake::Scene scene;
    bake::Settings settings{.reflection_probes = bake::no_reflection_probes};
};

}  // namespace

TEST_CASE_METHOD(Patient, "a lamp whose light does not get out is named, with what holds it in") {
    add_room();
    settings.lights = {{.position{0, 2, 0}}, {.position{0, 1, 0}}};  // The first lies on the ceiling.
    const Box shade{{-0.2f, 0.8f, -0.2f}, {0.2f, 1.2f, 0.2f}};
    std::string cause;
    SECTION("a shade that is open below") {
        std::vector<Quad> sides{face(shade, 1, 1)};
        for (int i = 0; i < 4; ++i) sides.push_back(face(shade, i / 2 * 2, i % 2));
        add_quads(scene, sides, grey(0.5f));
    }
    SECTION("a glass bulb") {
        add("Bulb", shade, Facing::outward, {.transmission = 1});
    }
    SECTION("a room whose walls face outward") {
        scene = {};
        add("Room", cube(2));
        settings.lights[0].position = {0, 1.9f, 0};
    }
    SECTION("a bulb") {
        add("Bulb", shade, GENERATE(Facing::outward, Facing::inward));
        cause = "shut in by node \"Bulb\"";
    }
    SECTION("a wall") {
        add("Partition", {{-0.1f, -2, -1.9f}, {0.1f, 1.9f, 1.9f}});
        cause = "node \"Partition\"";
    }
    SECTION("above the ceiling") {
        settings.lights[1].position = {0, 2.05f, 0};
        cause = "behind node \"Room\", 0.05";
    }
    REQUIRE(findings() == (cause.empty() ? Findings() : Findings{"lamp-enclosed:lights[1]"}));
    if (!cause.empty()) CHECK_THAT(message(), ContainsSubstring(cause));
}

TEST_CASE_METHOD(Patient, "an emissive mesh that is covered or inside out is named") {
    add_room();
    add("Filament", cube(0.05f), Facing::outward, grey(0, {9, 9, 9}));
    CHECK(findings().empty());
    SECTION("covered") {
        add("Globe", cube(0.2f));
        CHECK_THAT(message(), ContainsSubstring("\"Filament\"") && ContainsSubstring("by node \"Globe\""));
    }
    SECTION("inside out") {
        add("Tube", {{1, 1, 1}, {1.1f, 1.1f, 1.5f}}, Facing::inward, grey(0, {9, 9, 9}));
        CHECK_THAT(message(), ContainsSubstring("\"Tube\"") && ContainsSubstring("its own faces"));
    }
}

TEST_CASE_METHOD(Patient, "a dome or a lid that hides the sun is named, and a roof is not") {
    add_sheet("Ground", {{-20, -2, -20}, {20, -2, 20}});
    settings.lights = {sun};
    settings.unit_scale = 1;  // A bare box of 100 units might as well be a room in inches.
    Findings expected;
    SECTION("a closed house on a sunlit ground") {
        add_room();
    }
    SECTION("a dome") {
        add("Sphere", cube(50), GENERATE(Facing::inward, Facing::outward));
        expected = {"hidden-sky:Sphere"};
    }
    SECTION("a dome that leaves the corners of the ground out") {
        add("Sphere", {{-17, -3, -17}, {17, 90, 17}}, Facing::inward);
        expected = {"hidden-sky:Sphere"};
    }
    SECTION("a glowing dome that is the only light") {
        add("Sphere", cube(50), Facing::inward, grey(0, {1, 1, 1}));
        settings.lights.clear();
    }
    SECTION("a lid in the air") {
        add_sheet("Plane", {{-30, 8, -30}, {30, 8, 30}});
        expected = {"hidden-sky:Plane"};
    }
    SECTION("a lid on the yard that the volume is in") {
        std::vector<Quad> walls(4);
        for (int i = 0; i < 4; ++i) walls[i] = face(cube(2), i / 2 * 2, i % 2, Facing::inward);
        add_quads(scene, walls, grey(0.5f));
        settings.volumes = {{"yard", cube(1)}};
        const float gap = GENERATE(0.0f, 0.1f);
        add_quads(scene, {face({{-2, 2, -2}, {2 - gap, 2, 2}}, 1, 0)}, grey(0.5f));
        if (gap == 0) expected = {"hidden-sky:scene.instances[2]"};
    }
    CHECK(findings() == expected);
}

TEST_CASE_METHOD(Patient, "open ground hides no sky, however a double-sided level is wound") {
    add_quads(scene, {face({{-5, -1, -5}, {5, 0, 5}}, 1, 1, Facing::inward)}, {.double_sided = true});
    add("Post", {{-0.5f, 0, -0.5f}, {0.5f, 2, 0.5f}}, Facing::inward, {.double_sided = true});
    settings.lights = {sun};
    CHECK(findings().empty());
}

TEST_CASE_METHOD(Patient, "a node whose name does not tell it apart is named by its material and its place") {
    add("Cube", cube(2), Facing::inward);
    add("Cube", {{0.8f, 0.8f, 0.8f}, {1.2f, 1.2f, 1.2f}}, Facing::outward, {.name = "Brass"});
    settings.lights = {{.position{1, 1, 1}}};
    CHECK_THAT(message(), ContainsSubstring(R"(node "Cube" (material "Brass", around [1, 1, 1]))"));
}

TEST_CASE_METHOD(Patient, "a closed room is a fault under the sky only if it has no lamp") {
    add_room();
    settings.sky.color = {1, 1, 1};
    CHECK(findings() == Findings{"hidden-sky:Room"});
    settings.lights = {{}};
    CHECK(findings().empty());
}

TEST_CASE_METHOD(Patient, "a volume that misses the level or is buried is named") {
    add_sheet("Ground", {{-20, 0, -20}, {20, 0, 20}});
    add("Rock", {{5, -1, 5}, {12, 6, 12}}, Facing::outward, {.double_sided = GENERATE(false, true)});
    settings.sky.color = {1, 1, 1};
    settings.volumes = {{"air", {{0, 7, 0}, {4, 9, 4}}},       {"all", {{-20, -1, -20}, {20, 6, 20}}},
                        {"shallow", {{0, -1, 0}, {4, 3, 4}}},  {"far", {{30, 0, 0}, {34, 3, 4}}},
                        {"deep", {{-8, -4, -8}, {-4, 1, -4}}}, {"", {{6, 1, 6}, {11, 5, 11}}}};
    CHECK(findings() == Findings{"stray-volume:far", "buried-volume:deep", "buried-volume:volumes[5]"});
}

TEST_CASE_METHOD(Patient, "a level in small units is told from a large one") {
    const auto [scale, advice] = GENERATE(table<float, std::string>({{1, ""},
                                                                     {10, ""},
                                                                     {39.37f, "\"unit_scale\": 0.0254,"},
                                                                     {100, "\"unit_scale\": 0.01,"},
                                                                     {1000, "\"unit_scale\": 0.001,"}}));
    add("Room", {Vec3{-3, 0, -2} * scale, Vec3{3, 2.4f, 2} * scale}, Facing::inward);
    add("Table", {Vec3{1, 0, 1} * scale, Vec3{2, 0.7f, 1.8f} * scale});
    settings.lights = {{.position{0, 2 * scale, 0}}};
    REQUIRE(findings() == (advice.empty() ? Findings() : Findings{"level-units:unit_scale"}));
    if (!advice.empty()) CHECK_THROWS_WITH(bake::bake(scene, settings), ContainsSubstring(advice));
    settings.unit_scale = 1;
    CHECK(findings().empty());
}

TEST_CASE_METHOD(Patient, "a unit_scale that makes a level too large is named, with the one to try") {
    add("Room", {{-300, 0, -200}, {300, 240, 200}}, Facing::inward);
    settings.lights = {{.position{0, 200, 0}}};
    settings.unit_scale = 100;  // Loading has applied it.
    CHECK_THROWS_WITH(bake::bake(scene, settings),
                      ContainsSubstring("with a unit_scale of 100") && ContainsSubstring("Try \"unit_scale\": 1,"));
    settings.silence = {"level-units"};
    CHECK(bake::diagnose(scene, settings).warnings.empty());
}

TEST_CASE_METHOD(Patient, "a mountain is not taken for centimetres") {
    add_quads(scene, {{{{-2000, 0, 2000}, {2000, 0, 2000}, {2000, 900, 0}, {-2000, 900, 0}}}}, grey(0.5f));
    add("Tower", {{0, 900, 0}, {30, 1050, 30}});
    settings.lights = {sun};
    CHECK(findings().empty());
}

TEST_CASE_METHOD(Patient, "light that is turned off stays off") {
    add_sheet("Ground", cube(5));
    settings.volumes = {{"", {{0, 6, 0}, {0, 6, 0}}}};
    settings.samples = 16;
    const TemporaryFolder folder;
    SECTION("a black sky") {
        settings.default_daylight =
            bake::load_settings(folder.write("dark.json", R"({"sky": {"color": [0, 0, 0]}})")).default_daylight;
    }
    SECTION("a lamp of no strength") {
        settings.lights = {{.intensity = 0}};
    }
    SECTION("the scene's lamps") {
        scene.lights = {sun};
        settings.scene_lights.scale = 0;
    }
    const bake::Baked baked = bake::bake(scene, settings);
    CHECK(runtime::ProbeSet::load(baked.file)->sample({0, 6, 0}) == RadianceSh{});
    CHECK(findings_in(baked.report) == Findings{"no-light:"});
}

TEST_CASE_METHOD(Patient, "a bake that is black or far from its error says so, unless that is silenced") {
    add_room();
    settings.volumes = {{"hall", cube(0.5f)}};
    settings.transport = bake::Transport::paths;
    settings.lights = {{.position{0, 1.9f, 0}, .range = 0.05f}};
    CHECK(findings_in(bake::bake(scene, settings).report) == Findings{"black-bake:hall"});

    settings.lights[0].range = 0;
    settings.max_samples = 8;
    settings.silence = {"error-missed:other", "black-bake"};
    CHECK_THAT(bake::bake(scene, settings).report.warnings.at(0), ContainsSubstring("max_samples of 8"));
    settings.silence = {"error-missed:err*"};
    const bake::Report report = bake::bake(scene, settings).report;
    CHECK(report.warnings.empty());
    CHECK(report.diagnostics.at(0).is_silenced);
    settings.silence = {"error-mised"};
    CHECK_THROWS_WITH(bake::plan(scene, settings), ContainsSubstring("Did you mean \"error-missed\""));
}

TEST_CASE_METHOD(Patient, "an emitter at the limits of size and brightness gives its radiance") {
    const auto [half, radiance] = GENERATE(table<float, float>({{1e10f, 20}, {1e12f, 1e15f}}));
    add("Furnace", cube(half), Facing::inward, grey(0, {radiance, radiance, radiance}));
    settings.unit_scale = 1;
    settings.volumes = {{"", cube(0)}};
    settings.samples = 1024;
    const auto probes = runtime::ProbeSet::load(bake::bake(scene, settings).file);
    CHECK_THAT(probes->sample({}).c[0].g * sh_y0, WithinRel(radiance, 0.05f));
}

TEST_CASE("every code is in the manual") {
    const std::string manual = read_file(source_path("docs/troubleshooting.md"));
    for (const std::string_view code : bake::warning_codes)
        CHECK_THAT(manual, ContainsSubstring(" `" + std::string(code) + '`'));
}
