#include "bake/settings/settings_files.hpp"
#include "libprobe/bake/bake.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

struct LampsInRooms : SettingsFiles {
    LampsInRooms() {
        level.set("/extensions/KHR_lights_punctual/lights", R"([{"type": "point"}])");
        level.set("/materials/0/emissiveFactor", "[1, 1, 1]");
        level.set("/nodes", R"([{"name": "Cellar", "children": [1, 2, 3, 4]},
            {"name": "Bulb", "extras": {"libprobe_light_mode": "baked"}}, {"name": "Sign", "mesh": 0},
            {"name": "Alarm", "extras": {"libprobe_light_group": "alarm", "libprobe_occlusion_channel": 1}},
            {"name": "Exit", "extras": {"libprobe_light_group": ""}}])");
        for (const std::string node : {"1", "3", "4"})
            level.set("/nodes/" + node + "/extensions/KHR_lights_punctual/light", "0");
    }

    GltfBuilder level;
};

}  // namespace

TEST_CASE_METHOD(LampsInRooms, "a node's lights take the nearest group, mode and channel that is named", "[groups]") {
    const bake::Settings settings = load(R"({"light_groups": [{"name": "cellar", "nodes": ["Cell*"]}],
        "scene_lights": {"lamps": [{"nodes": ["Exit"], "mode": "baked"}, {"nodes": ["Alarm"], "occlusion_channel": 3}]}})");
    const bake::LoadedScene loaded = level.load(settings);
    const std::vector<bake::LampOptions>& lamps = loaded.scene.lamp_options;
    REQUIRE((lamps.size() == 3 && loaded.warnings.empty()));
    CHECK((lamps[0].light_group == "cellar" && lamps[1].light_group == "alarm" && lamps[2].light_group.empty()));
    CHECK((lamps[0].mode == bake::LightMode::baked && !lamps[1].mode && lamps[2].mode == bake::LightMode::baked));
    CHECK((loaded.scene.lights[1].occlusion_channel == 3U && loaded.scene.instances[0].light_group == "cellar"));
    const std::vector<bake::LightGroupReport> groups = bake::plan(loaded.scene, settings).light_groups;
    CHECK((groups.size() == 2 && groups[0].name == "cellar" && groups[1].name == "alarm"));
}

TEST_CASE_METHOD(LampsInRooms, "a fault in the groups is named", "[groups]") {
    const auto with = [&](const std::string& groups) { return load(R"({"light_groups": )" + groups + "}"); };
    CHECK_THAT(refusal(R"({"light_groups": [{"name": "a"}, {"name": "a"}]})"),
               ContainsSubstring("light_groups[1].name = \"a\" is that of light_groups[0] too"));
    CHECK_THAT(refusal(R"({"light_groups": [{"name": "a,b"}]})"), ContainsSubstring("no comma"));
    CHECK_THAT(level.refusal(with(R"([{"name": "a", "nodes": ["B*"]}, {"name": "b", "nodes": ["Bulb"]}])")),
               ContainsSubstring("Bulb") && ContainsSubstring("both the light groups \"a\" and \"b\""));
    CHECK_THAT(level.refusal(with(R"([{"name": "a", "nodes": ["Alarm"]}])")), ContainsSubstring("\"alarm\" and \"a\""));

    bake::Settings idle = with(R"([{"name": "sun_1", "nodes": ["bulb"]}])");
    const bake::LoadedScene loaded = level.load(idle);
    CHECK_THAT(loaded.warnings.at(0), ContainsSubstring("\"sun_1\": no node is named \"bulb\""));
    CHECK_THAT(bake::plan(loaded.scene, idle).warnings.at(0), ContainsSubstring("\"sun_1\" holds no light"));
    const auto planned = [&] { return refusal_of([&] { return bake::plan(loaded.scene, idle); }); };
    idle.time_of_day.emplace();
    CHECK_THAT(planned(), ContainsSubstring("time_of_day makes one of that name"));
    idle.time_of_day = {.latitude = 1.4f, .day = 355};
    CHECK_THAT(planned(), ContainsSubstring("hardly rises on day 355"));
    idle.time_of_day.reset();
    for (int i = 1; i < 1023; ++i) idle.light_groups.push_back({std::to_string(i)});
    CHECK(planned() == "accepted");
    idle.light_groups.push_back({"one more"});
    CHECK_THAT(planned(), ContainsSubstring("1025 light groups, over the limit of 1024"));
}
