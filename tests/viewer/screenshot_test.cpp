// probe-view with no display. An 8-bit pixel is within 1.5% of its value at these levels, so closed forms hold to 3%.

#include <utility>

#include "io/images.hpp"
#include "libprobe/bake/inspect.hpp"
#include "libprobe/vector_math.hpp"
#include "room.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

constexpr float skylit = Room::albedo * Room::sky, sunlit = Room::albedo / pi * Room::sun_lux * 0.70710678f;

Picture screenshot(const Room& room, std::initializer_list<std::string> flags) {
    std::vector<std::string> words = room.arguments(flags);
    words.insert(words.end(), {"--screenshot", room.folder / "shot.png", "--size", "160x120", "--supersample", "1"});
    const Outcome outcome = run_program("probe-view", words);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    Picture picture{bake::decode_image(bake::read_bytes(room.folder / "shot.png"))};
    REQUIRE(picture.image.width == 160);
    return picture;
}

auto near(float value, float share = 0.03f) {
    return WithinRel(value, share);
}

/// The least and the most green in a picture, within a margin of some pixels.
std::pair<float, float> green_range(const Picture& picture, int margin = 0) {
    std::pair range(1.0f, 0.0f);
    for (int row = margin; std::cmp_less(row + margin, picture.image.height); ++row) {
        for (int column = margin; std::cmp_less(column + margin, picture.image.width); ++column) {
            const float green = picture.color({column, row}).g;
            range = {std::min(range.first, green), std::max(range.second, green)};
        }
    }
    return range;
}

/// Face `side` of the six of `box`, one-sided and facing in.
void add_inner_face(Room& room, const Box& box, int side) {
    const int axis = side / 2;
    Box beyond = box;
    beyond.min[axis] = side % 2 == 0 ? box.min[axis] - 1 : box.max[axis];
    beyond.max[axis] = beyond.min[axis] + 1;
    room.add_face(beyond, axis, 1 - side % 2, Room::matte({Room::albedo, Room::albedo, Room::albedo}));
}

}  // namespace

TEST_CASE("sun, shadow and sky light a floor by their closed forms", "[screenshot]") {
    Room room;
    room.add_box({{2.6f, 2.5f, 1.6f}, {3.4f, 2.52f, 2.4f}}, Room::matte({0, 0, 0}));  // Out of view; its shadow is not.
    room.add_box(
        {{-2, 0.01f, -2}, {-1, 0.02f, -1}},
        R"({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 0.3], "metallicFactor": 0}})");
    room.bake();
    const Vec3 open{2, 0, -2}, shadow{0.5f, 0, 2}, veiled{-1.5f, 0, -1.5f};

    const Picture lit = screenshot(room, {"--no-specular", "--character", "2,1,0"});
    CHECK_THAT(lit.at(open).g, near(sunlit + skylit));
    CHECK_THAT(lit.at(shadow).g, near(skylit, 0.06f));     // The slab hides 2% of the sky there.
    CHECK_THAT(lit.at({1, 0, 0}).g, near(skylit, 0.06f));  // The character's shadow.
    CHECK_THAT(lit.at(veiled).g, near(0.7f * 0.7f * (sunlit + skylit), 0.06f));

    const Picture indirect = screenshot(room, {"--no-specular", "--no-character", "--indirect-only"});
    CHECK_THAT(indirect.at(open).g, near(skylit));

    const Picture reference = screenshot(room, {"--no-specular", "--no-character", "--reference", "--paths", "16"});
    CHECK_THAT(reference.at(open).g, near(sunlit + skylit));
    CHECK(reference.at(shadow).g < 1.5f * skylit);
}

TEST_CASE("soft shadows have the reference's penumbra, and a mesh can cast none", "[screenshot]") {
    // A sun 8 degrees wide, and an edge 4 m up and out of view: the penumbra is 1.1 m, or 17 pixels, wide.
    Room room;
    room.add_box({{4, 4.05f, -20}, {20, 4.06f, 20}}, Room::matte({0, 0, 0}));
    const std::string sun = R"("reflection_probes": [],
        "lights": [{"type": "directional", "direction": [-1, -1, 0], "intensity": 2, "angular_diameter": 8}])";
    room.bake(sun);
    const auto profile = [&](std::initializer_list<std::string> flags) {
        const Picture picture = screenshot(room, flags);
        std::vector<float> shares(40);
        for (int i = 0; i < 40 * 20; ++i) shares[i / 20] += picture.color({60 + i / 20, 50 + i % 20}).g / (20 * sunlit);
        return shares;
    };
    const std::vector<float> truth = profile({"--no-specular", "--no-character", "--reference", "--paths", "16"});
    REQUIRE((truth.front() > 0.95f && truth.back() < 0.05f));
    const auto worst_error = [&](const char* filter) {
        const std::vector<float> shares = profile({"--no-specular", "--no-character", "--shadows", filter});
        float worst = 0;
        for (std::size_t i = 0; i < truth.size(); ++i) worst = std::max(worst, std::abs(shares[i] - truth[i]));
        return worst;
    };
    // Each point of the reference is a mean of 320 paths, with a standard deviation of at most 0.028.
    CHECK(worst_error("vssm") < 0.1f);
    CHECK(worst_error("pcf") > 0.25f);

    room.write(sun + R"(, "no_shadow_nodes": ["*"])");
    CHECK(profile({"--no-specular", "--no-character"}).back() > 0.95f);
}

TEST_CASE("no direct light enters a sealed room whose walls have no thickness", "[screenshot]") {
    // The camera is inside, and a row of pixels lies on the floor 5 mm from each wall.
    Room room;
    const Box shell{{-2.505f, -0.5f, -1.905f}, {2.505f, 5, 1.905f}};
    for (int side = 0; side < 6; ++side) add_inner_face(room, shell, side);
    room.bake(R"("reflection_probes": [], "sky": {"color": [1e-6, 1e-6, 1e-6]})");

    // The second sun runs along two of the walls, which leave no trace in its map.
    const std::string light = GENERATE(R"({"type": "directional", "direction": [0.3, -0.5, -0.8], "intensity": 100})",
                                       R"({"type": "directional", "direction": [-1, -1, 0], "intensity": 100})",
                                       R"({"type": "point", "position": [5, 3, 4], "intensity": 1000})");
    CAPTURE(light);
    room.write(R"("lights": [)" + light + "]");
    // A wall is known only where the picture shows it, and one lies just beyond its corners.
    CHECK(green_range(screenshot(room, {"--no-specular", "--no-character"}), 5).second == 0);
}

TEST_CASE("a lightmap keeps the reflection of daylight out of a sealed room", "[screenshot]") {
    // The room runs on under a low step, so the probes for its floor there are picked in the open air above.
    Room room;
    const Box hall{{-2, 0.02f, -1}, {0, 2, 1}}, step{{0, 0.02f, -1}, {1, 0.15f, 1}};
    for (int side = 0; side < 6; ++side) {
        if (side != 0) add_inner_face(room, step, side);
        add_inner_face(room, side == 1 ? Box{{-2, step.max.y, -1}, hall.max} : hall, side);
    }
    const std::string probes = GENERATE("[]", R"([{"position": [1, 1, 0], "resolution": 16}])");
    CAPTURE(probes);
    room.bake(R"("sky": {"color": [10, 10, 10]}, "lightmaps": {"texel_size": 1}, "reflection_probes": )" + probes);
    const Picture picture = screenshot(room, {"--no-character", "--camera", "-0.5,0.1,0", "--look-at", "1,0.1,0"});
    CHECK(picture.color({80, 65}).g == 0);  // The floor, 0.37 m under the step.
}

TEST_CASE("a lightmap dims no reflection in the open", "[screenshot]") {
    Room room;
    room.add_box({{-1, 0, -1}, {1, 0.05f, 1}}, R"({"pbrMetallicRoughness": {"roughnessFactor": 0}})");
    const std::string probes = GENERATE("[]", R"([{"position": [0, 1, 0], "resolution": 16}])");
    CAPTURE(probes);
    room.bake(R"("sky": {"color": [0.2, 0.2, 0.2]}, "lightmaps": {"texel_size": 1}, "reflection_probes": )" + probes);
    CHECK_THAT(screenshot(room, {"--no-character"}).at({0, 0, 0}).g, near(0.2f, 0.05f));
}

TEST_CASE("the back of a one-sided face has the light of its own side", "[screenshot]") {
    // Both face down, toward a lamp. There are probes above the low one. The high one is the level's outside.
    Room room;
    const std::string grey = Room::matte({Room::albedo, Room::albedo, Room::albedo});
    room.add_face({{-3, 0.6f, -1}, {-1, 1, 1}}, 1, 0, grey);
    room.add_face({{0.5f, 2, -1}, {2.5f, 3, 1}}, 1, 0, grey);
    const std::string lamps = R"("reflection_probes": [], "lightmaps": {"texel_size": 1}, "lights": [
        {"type": "spot", "position": [-2, 0.4, 0], "direction": [0, 1, 0], "intensity": 0.1, "mode": "baked"},
        {"type": "spot", "position": [1.5, 1.5, 0], "direction": [0, 1, 0], "intensity": 1, "mode": "baked"}], )";
    room.bake(lamps + R"("sky": {"color": [0.1, 0.1, 0.1]})");
    const Picture picture = screenshot(room, {"--no-specular", "--no-character"});
    CHECK_THAT(picture.at({-2, 0.6f, 0}).g, near(skylit, 0.1f));  // The high one hides a little of the sky.
    CHECK_THAT(picture.at({1.5f, 2, 0}).g, near(skylit));
}

TEST_CASE("the outside of a one-sided shell is lit by the sky's image", "[screenshot]") {
    // The image is 1/4 where z > 0 and black elsewhere. A quarter turn takes that half to x > 0.
    Room room;
    room.folder.write("half.hdr", std::string("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n") +
                                      std::string(4, '\0') + "\x80\x80\x80\x7f");
    room.add_face({{20, -20, -20}, {21, 20, 20}}, 0, 0, Room::matte({0.5f, 0.5f, 0.5f}));
    room.bake(R"("reflection_probes": [], "sky": {"image": "half.hdr", "rotation": 90, "intensity": 2})");
    const Picture picture =
        screenshot(room, {"--no-specular", "--no-character", "--camera", "22,5,0", "--look-at", "20,5,0"});
    CHECK_THAT(picture.color({80, 60}).g, near(0.5f * 2 / 4));
}

TEST_CASE("of two faces back to back, the one that faces the camera shows", "[screenshot]") {
    Room room;
    room.add_face({{-10, 1, -10}, {10, 2, 10}}, 1, 0, Room::matte({0, 0, 0}));
    room.add_face({{-9, 0, -11}, {11, 1, 12}}, 1, 1, Room::matte({Room::albedo, Room::albedo, Room::albedo}));
    room.bake();
    const Picture picture =
        screenshot(room, {"--no-specular", "--no-character", "--camera", "0,3,0", "--look-at", "0.3,1,0.5"});
    CHECK(green_range(picture).first > 0.97f * sunlit);
}

TEST_CASE("the buried ends of boxes do not show where they butt", "[screenshot]") {
    // A column of pixels lies on each joint, which is open by a 50th of a pixel, as snapped vertices leave it.
    Room room;
    constexpr float top = 0.1f, pixel = (Room::camera_height - top) / 60;
    for (int i = -4; i <= 4; ++i) {
        const float middle = (20 * i + 0.5f) * pixel, half_width = 9.99f * pixel;
        room.add_box({{middle - half_width, 0, -5}, {middle + half_width, top, 5}},
                     Room::matte({Room::albedo, Room::albedo, Room::albedo}));
    }
    room.bake();
    CHECK(green_range(screenshot(room, {"--no-specular", "--no-character"})).first > 0.97f * sunlit);
}

TEST_CASE("a comparison shows where the bake is wrong, and false colours which group shines", "[screenshot]") {
    Room room;
    const std::string group = R"("reflection_probes": [], "light_groups": [{"name": "day", "sky": {"color": )";
    room.bake(group + "[0.2, 0.2, 0.2]}}]");
    const Vec3 left{-2, 0, 2}, right{2, 0, 2};
    const auto compared = [&](const char* view) {
        return screenshot(room, {"--no-specular", "--compare", view, "--paths", "8"});
    };
    const Rgb grey = compared("error").at(right);
    CHECK_THAT(grey.b, near(grey.r, 0.3f));
    const Rgb colored = screenshot(room, {"--no-character", "--show-groups"}).at(left);
    CHECK(colored.r > 10 * colored.g);

    room.write(group + "[0.4, 0.4, 0.4]}}]");
    const Picture split = compared("split"), error = compared("error");
    CHECK_THAT(split.at(left).g, near(0.2f * Room::albedo));
    CHECK_THAT(split.at(right).g, near(0.4f * Room::albedo, 0.1f));
    CHECK(error.at(right).b > 10 * error.at(right).r);
}

TEST_CASE("lamps fall off, keep to their cones and cast shadows, and a baked one is not drawn twice", "[screenshot]") {
    Room room;
    room.add_box({{-2.55f, 0, -1}, {-2.5f, 0.8f, 1}}, Room::matte({0, 0, 0}));
    room.write(R"("reflection_probes": [], "lights": [
        {"type": "point", "position": [-2, 1, 0], "color": [1, 0, 0], "intensity": 2},
        {"type": "spot", "position": [2, 2, 0], "direction": [0, -1, 0], "color": [0, 1, 0], "intensity": 8},
        {"type": "directional", "direction": [0, -1, 0], "color": [0, 0, 1], "intensity": 2, "mode": "baked"}])");
    const Picture picture = screenshot(room, {"--no-specular", "--no-character"});

    // With nothing above to reflect it, a probe's light from below puts L1's ringing, clamped at 0, on the floor.
    const float reflect = Room::albedo / pi;
    CHECK_THAT(picture.at({-2, 0, 0}).r, near(reflect * 2));
    CHECK_THAT(picture.at({-1, 0, 0}).r, near(reflect * 2 / 2 * 0.70710678f, 0.1f));
    CHECK(picture.at({-3, 0, 0}).r < 0.01f);
    CHECK_THAT(picture.at({2, 0, 0}).g, near(reflect * 8 / 4));
    CHECK(picture.at({2, 0, 2.3f}).g < 0.01f);
    // L1 gives a surface that faces a light three quarters of it.
    CHECK_THAT(picture.at({1, 0, -2}).b, near(reflect * 2 * 0.75f, 0.05f));
}

TEST_CASE("area lamps, profiles and cookies are drawn as the baker has them", "[screenshot]") {
    Room room;
    room.folder.write("half.ies", "TILT=NONE\n1 -1 1 2 3 1 2 0 0 0\n1 1 9\n0 90\n0 90 180\n8 8 4 4 0 0");
    const std::vector<std::byte> png = bake::png_file({2, 1, {{0, 0, 255, 255}, {0, 0, 0, 255}}});
    room.folder.write("left.png", {reinterpret_cast<const char*>(png.data()), png.size()});
    room.write(R"("reflection_probes": [], "lights": [
        {"type": "area", "shape": "disc", "size": 2, "position": [-2, 2, 0], "color": [1, 0, 0], "intensity": 3},
        {"position": [0, 2, 0], "color": [0, 1, 0], "ies": "half.ies"},
        {"type": "spot", "position": [2, 2, 0], "inner_cone": 40, "intensity": 10, "cookie": "left.png"}])");
    const Picture picture = screenshot(room, {"--no-specular", "--no-character"});

    // A disc of radius r at the height h gives pi r^2 / (r^2 + h^2). A point that is 1 m aside gets 2 / 5^1.5.
    const float reflect = Room::albedo / pi, aside = 2 / std::pow(5.0f, 1.5f);
    CHECK_THAT(picture.at({-2, 0, 0}).r, near(reflect * 3 * pi / 5));
    CHECK_THAT(picture.at({1, 0, 0}).g, near(reflect * 8 * aside, 0.1f));
    CHECK_THAT(picture.at({0, 0, 1}).g, near(reflect * 4 * aside, 0.1f));
    CHECK(picture.at({-1, 0, 0}).g < 0.02f);
    CHECK_THAT(picture.at({1, 0, 0}).b, near(reflect * 10 * aside, 0.1f));
    CHECK(picture.at({3, 0, 0}).b < 0.02f);
}

TEST_CASE("lightmaps light the level in place of the probes, and show their charts and texels", "[screenshot]") {
    Room room;
    room.add_box({{-1, 0, -1}, {0, 0.05f, 0}}, Room::matte({0.5f, 0.5f, 0.5f}));
    room.bake(R"("reflection_probes": [], "lightmaps": {"texel_size": 2, "format": "bc6h", "mips": 1},
        "lights": [{"type": "directional", "direction": [0, -1, 0], "intensity": 2, "mode": "baked"}])");
    const auto shown = [&](const char* view) {
        return screenshot(room, {"--no-specular", "--no-character", "--show-lightmaps", view});
    };
    const float lit = Room::albedo / pi * 2;
    const Vec3 open{2.5f, 0, -2.5f};
    CHECK_THAT(shown("light").at(open).g, near(lit));
    CHECK_THAT(shown("off").at(open).g, near(0.75f * lit, 0.05f));
    const Picture charts = shown("charts"), texels = shown("texels");
    CHECK(charts.at(open).r != charts.at(open).g);
    CHECK_THAT(charts.at({0.5f, 0, -2.5f}).r, near(charts.at(open).r));
    const auto [dark, light] = std::minmax({texels.at(open).b, texels.at({0.5f, 0, -2.5f}).b});
    CHECK_THAT(dark, near(light / 2, 0.1f));

    room.add_box({{5, 0, 5}, {6, 1, 6}}, Room::matte({0, 0, 0}));
    room.write();
    const Outcome other =
        run_program("probe-view", room.arguments({"--screenshot", room.folder / "shot.png", "--size", "16x16"}));
    CHECK_THAT(other.err + other.out,
               ContainsSubstring("is for other geometry: nodes[2] is new. Its lightmaps do not fit"));
}

TEST_CASE("probes carry a wall's colour to the floor, and the guard keeps it on its own side", "[screenshot]") {
    Room room;
    room.add_box({{-0.55f, 0, -20}, {-0.5f, 3, 20}}, Room::matte({0.9f, 0.05f, 0.05f}));
    room.bake();
    const Vec3 before{-0.2f, 0, 0}, behind{-2.7f, 0, 0};
    const auto redness = [](const Rgb& color) { return color.r / color.g; };

    const Picture probes = screenshot(room, {"--no-character", "--indirect-only"});
    CHECK(redness(probes.at(before)) > 3);
    CHECK(redness(probes.at(behind)) < 2);

    const Picture unguarded = screenshot(room, {"--no-character", "--indirect-only", "--no-leak-guard"});
    CHECK(unguarded.at(before).r < 0.9f * probes.at(before).r);

    const Picture flat = screenshot(room, {"--no-character", "--indirect-only", "--flat-ambient"});
    CHECK_THAT(redness(flat.at(before)), near(redness(flat.at(behind)), 0.05f));
}

TEST_CASE("mirror balls show the reflection probes, and the slice one layer of light probes", "[screenshot]") {
    Room room;
    room.write(
        R"("sky": {"color": [0.05, 0.1, 0.4]}, "reflection_probes": [{"position": [0.5, 2, 0.5], "resolution": 16}])");
    const Picture picture =
        screenshot(room, {"--no-character", "--mirror-balls", "0", "--probes", "error", "--slice", "z=-1"});
    CHECK_THAT(picture.at({0.5f, 2, 0.5f}).b, near(0.4f));
    // An error under 2.5% is between blue and yellow, and far brighter than the floor.
    CHECK(picture.at({-1, 1.2f, -1}).b + picture.at({-1, 1.2f, -1}).r > 0.4f);
    CHECK_THAT(picture.at({-1, 1.2f, 1}).b, near(Room::albedo * 0.4f, 0.08f));
}

TEST_CASE("a cut shows what a roof hides, and the roof still shades it", "[screenshot]") {
    Room room;
    room.add_box({{-10, 2, -10}, {10, 2.1f, 10}}, Room::matte({0.5f, 0.5f, 0.5f}));
    room.bake();
    CHECK(screenshot(room, {"--no-character", "--slice", "y=1"}).at({0, 0, 0}).g > sunlit);
    CHECK(screenshot(room, {"--no-character", "--slice", "y=1", "--cut"}).at({0, 0, 0}).g < skylit / 2);
}

TEST_CASE("of the levels of detail, only the finest is drawn", "[screenshot]") {
    Room room;
    room.add_box({{-1, 0, -1}, {1, 1, 1}}, Room::matte({0.8f, 0, 0}));
    room.add_box({{-1.05f, 0, -1.05f}, {1.05f, 1.05f, 1.05f}}, Room::matte({0, 0.8f, 0}));
    room.write();
    std::string scene = read_file(room.folder / "room.gltf");
    scene.insert(scene.find(R"("mesh": 1,)"), R"("name": "Crate_LOD0", )");
    scene.insert(scene.find(R"("mesh": 2,)"), R"("name": "Crate_LOD1", )");
    room.folder.write("room.gltf", scene);
    const Rgb top = screenshot(room, {"--no-character", "--no-specular"}).at({0, 1, 0});
    CHECK(top.r > 0.1f);
    CHECK(top.g < 0.01f);
}

TEST_CASE("the character's four shadings differ, and agree on its brightness", "[screenshot]") {
    Room room;
    room.bake();
    std::vector<Picture> pictures;
    for (const char* shading : {"pbr", "blinn-phong", "gouraud", "flat"}) {
        CAPTURE(shading);
        const Picture picture = screenshot(room, {"--character", "0,2,0", "--shading", shading});
        for (const Picture& other : pictures) CHECK((picture.image.texels != other.image.texels));
        pictures.push_back(picture);
        CHECK_THAT(picture.at({0, 2.7f, 0}).g, near(0.8f / Room::albedo * (sunlit + skylit), 0.25f));
    }
}

TEST_CASE("bad input is refused with its cause, and writes nothing", "[screenshot]") {
    Room room;
    room.write();
    const std::string scene = room.folder / "room.gltf", shot = room.folder / "shot.png";
    const auto refused = [&](const std::vector<std::string>& words, int status, const std::string& cause) {
        const Outcome outcome = run_program("probe-view", words);
        CHECK(outcome.status == status);
        CHECK_THAT(outcome.err, ContainsSubstring(cause));
        CHECK_FALSE(std::filesystem::exists(text_path(shot)));
    };
    refused({room.folder / "none.glb", "--screenshot", shot}, 1, "none.glb");
    refused({scene, room.folder / "room.json", "--screenshot", shot}, 1, "room.json");
    refused({scene, "--screenshot", room.folder / "no" / "shot.png"}, 1, "folder");
    refused({scene, "--screenshot", scene}, 1, ".png");
    refused({scene, "--screenshot", shot, "--size", "0x10"}, 2, "--size");
    refused({scene, "--screenshot", shot, "--exposure", "nan"}, 2, "--exposure");
    refused({scene, "--screenshot", shot, "--slice", "w=1"}, 2, "--slice");
    refused({scene, "--screenshot", shot, "--select", "lights/3"}, 1, "lights/3");
    const std::string texture = room.folder.write("wall.png", "a texture");
    refused({room.folder.write("textured.gltf",
                               R"({"images": [{"uri": "wall.png"}],)" + read_file(text_path(scene)).substr(1)),
             "--screenshot", texture},
            1, "is an input");
    CHECK(read_file(text_path(texture)) == "a texture");
    refused({scene, "--reference"}, 2, "--screenshot");
}

TEST_CASE("with no display, the viewer says how to get a picture", "[screenshot][posix]") {
    Room room;
    room.write();
    const std::string scene = room.folder / "room.gltf";
    const Outcome no_display =
        Process({"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", program_path("probe-view"), scene}).wait();
    CHECK(no_display.status == 1);
    CHECK_THAT(no_display.err, ContainsSubstring("--screenshot"));
}
