#include "io/ies.hpp"

#include "bake/gltf/gltf_builder.hpp"
#include "lights/lamp_image.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::bake;
using namespace libprobe::test;

namespace {

/// Of a lamp that shines along -Z, so that its right is +X and its up +Y. The angles are those of type C, in degrees.
float candela_at(const std::string& file, float vertical, float horizontal) {
    const Light lamp{.direction{0, 0, -1}, .ies = std::make_shared<SkyImage>(decode_ies(text_bytes(file)))};
    const float down = vertical * pi / 180, round = horizontal * pi / 180;
    return image_tint(lamp, {std::sin(down) * std::cos(round), std::sin(down) * std::sin(round), -std::cos(down)})[0];
}

/// Two vertical angles, and the same light at both.
std::string planes_file(const std::string& angles, const std::vector<int>& candela) {
    std::string text = "TILT=NONE\n1 -1 1 2 " + std::to_string(candela.size()) + " 1 2 0 0 0\n1 1 9\n0 180\n" + angles;
    for (const int value : candela) text += '\n' + std::to_string(value) + ' ' + std::to_string(value);
    return text;
}

}  // namespace

TEST_CASE("IES files of every version and habit give the same lamp") {
    const std::string file = GENERATE(
        "A lamp of 1986\nTILT=NONE\n1 1000 1 3 1 1 1 0 0 0\n1 1 50\n0 30 90\n0\n100 40 0\n\x1a",
        "IESNA91\r\n[TEST] "
        "caf\xe9\r\nTILT=NONE\r\n1,-1,2,3,1,1,2,-.1,-.1,0\r\n1,1,50\r\n0,30,90\r\n0\r\n50,20,0\r\nEND\r\n",
        "IESNA:LM-63-1995\rTILT = INCLUDE\r1\r2\r0 90\r1 .9\r1 1000 1 3 1 1 2 0 0 0 0.5 1 50 0 30 90 0 200 80 -0.01",
        "\xEF\xBB\xBFIESNA:LM-63-2002\n[MORE] no TILT= here\nTILT=lamp.tlt\n1\n-1\n1.0\n3.0 1 1 2 0 0 0\n1 1\n50 0 "
        "30\n90 0 1E2 +40 0",
        "IES:LM-63-2019\nTILT=NONE\n\t1 -1 1 3 1 1 2 0 0 0\n1 1.10100 50\n0 30 90\n0\n100 40 0");
    CHECK_THAT(candela_at(file, 15, 0), WithinRel(70.0f, 1e-3f));
    CHECK_THAT(candela_at(file, 60, 200), WithinRel(20.0f, 1e-3f));
    CHECK(candela_at(file, 120, 0) == 0);
}

TEST_CASE("the planes of an IES file are mirrored or closed, as their angles say") {
    const auto around = [](const std::string& file) {
        std::vector<float> candela;
        for (const float angle : {45, 135, 225, 315}) candela.push_back(std::round(candela_at(file, 50, angle)));
        return candela;
    };
    CHECK(around(planes_file("0 60 90", {0, 40, 0})) == std::vector<float>{30, 30, 30, 30});
    CHECK(around(planes_file("0 180", {0, 40})) == std::vector<float>{10, 30, 30, 10});
    CHECK(around(planes_file("90 270", {0, 40})) == std::vector<float>{10, 10, 30, 30});
    CHECK(around(planes_file("0 90 180 270 360", {0, 20, 40, 80, 0})) == std::vector<float>{10, 30, 60, 40});
    CHECK(around(planes_file("0 90 180 270", {0, 20, 40, 80})) == std::vector<float>{10, 30, 60, 40});
}

TEST_CASE("floodlights of types A and B are read by their own angles") {
    // The light is 100, plus the vertical angle, plus twice the horizontal one. The direction is (0.5, 0.5, -0.707).
    const auto flood = [](int type) {
        return "TILT=NONE\n1 -1 1 2 2 " + std::to_string(type) + " 2 0 0 0\n1 1 9\n-40 40\n0 40\n60 140\n140 220";
    };
    CHECK_THAT(candela_at(flood(2), 45, 45), WithinRel(100 + 35.26f + 2 * 30, 2e-3f));
    CHECK_THAT(candela_at(flood(3), 45, 45), WithinRel(100 + 30 + 2 * 35.26f, 2e-3f));
    CHECK_THAT(candela_at(flood(2), 45, 225), WithinRel(100 - 35.26f + 2 * 30, 2e-3f));
    CHECK(candela_at(flood(2), 60, 0) == 0);
}

TEST_CASE("a bad IES file is refused with the line and the cause") {
    const auto refusal = [](const std::string& file) {
        return refusal_of([&] { return decode_ies(text_bytes(file)); });
    };
    const std::string head = "IESNA91\r\nTILT=NONE\r\n1 -1 1 2 1 1 2 0 0 0\r\n1 1 9\r\n";
    CHECK_THAT(refusal("<html>"), ContainsSubstring("no line starts with TILT="));
    CHECK_THAT(refusal(head + "0 90\r\n0\r\n5"), ContainsSubstring("line 7: the file ends where a candela value"));
    CHECK_THAT(refusal(head + "90 0\r\n"), ContainsSubstring("line 5: a vertical angle of 0 follows one of 90"));
    CHECK_THAT(refusal(head + "0 90\r\n0\r\n5 nan"), ContainsSubstring("line 7: \"nan\" stands where"));
    CHECK_THAT(refusal("TILT=NONE\n1 -1 1 1e9"),
               ContainsSubstring("line 2: the number of vertical angles is 1000000000"));
    CHECK_THAT(refusal("TILT=NONE\n1 -1 1 2 1 4"), ContainsSubstring("the photometric type is 4"));
}

TEST_CASE("a node's EXT_lights_ies shines along its -Z, with the plane of 0 degrees along its +X") {
    GltfBuilder gltf;
    gltf.folder().write("lamp.ies", planes_file("0 180", {0, 40}));
    gltf.set("/extensionsRequired", R"(["EXT_lights_ies"])");
    gltf.set("/extensions/EXT_lights_ies/lights", R"([{"uri": "lamp.ies"}, {"mimeType": "application/x-ies-lm-63"}])");
    gltf.set("/extensions/EXT_lights_ies/lights/1/bufferView", gltf.add_view(planes_file("0 180", {0, 40})));
    gltf.set("/nodes/0/extensions/EXT_lights_ies", R"({"multiplier": 3, "color": [2, 1, 0.5]})");
    gltf.set("/nodes/0/extensions/EXT_lights_ies/light", GENERATE(0, 1));
    gltf.set("/nodes/0/rotation", "[0.5, -0.5, -0.5, -0.5]");
    const Scene scene = gltf.load().scene;
    REQUIRE(scene.lights.size() == 1);
    const Light& lamp = scene.lights[0];
    CHECK((lamp.color == Rgb{1, 1, 0.5f} && lamp.intensity == 3));
    const Transform& node = scene.instances[0].transform;
    CHECK(to_eigen(lamp.direction).isApprox(-to_eigen(node.z), 1e-5f));
    CHECK(image_tint(lamp, to_eigen(node.x))[0] < 1);
    CHECK(image_tint(lamp, -to_eigen(node.x))[0] > 39);
}
