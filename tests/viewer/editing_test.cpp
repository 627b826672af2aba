// Settings as text, and what a session does with them.

#include "edit/gizmo.hpp"
#include "edit/placing.hpp"
#include "room.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;
using viewer::JsonText;

namespace {

viewer::Session open_room(const Room& room) {
    return {{room.folder / "room.gltf", room.folder / "room.json"}, [](const std::string&) {}};
}

bool set_key(viewer::Session& session, const char* path, const char* value) {
    const bool is_set = session.edit([&](JsonText& json) { json.set(path, value); });
    session.end_gesture();
    return is_set;
}

bool save_in_place(viewer::Session& session) {
    return session.save(std::filesystem::path(session.file().path()), session.baked_path());
}

}  // namespace

TEST_CASE("an edit keeps the layout, the spelling and every comment of a file", "[editing]") {
    JsonText json(
        "\xef\xbb\xbf// Mine\r\n{\r\n\t\"lights\": [\r\n\t\t{\"position\": [1.50, 2e0, /* z */ 3]}, // \"a\", ]\r\n"
        "\t\t{\"type\": \"spot\" /* dim */}\r\n\t],\r\n\t\"lightmaps\": true,\r\n\t\"error\": 0.10 // fine\r\n}");
    json.set("lights/0/position", "[1.5, 2, 4]");
    json.remove("lights/1");
    json.set("lightmaps/mips", "2");
    json.append("exclude_nodes", viewer::json_string("a\"b\\\n// c"));
    CHECK(json.text() ==
          "\xef\xbb\xbf// Mine\r\n{\r\n\t\"lights\": [\r\n\t\t{\"position\": [1.50, 2e0, /* z */ 4]} // \"a\", ]\r\n"
          "\t\t/* dim */ \r\n\t],\r\n\t\"lightmaps\": {\"mips\": 2},\r\n\t\"error\": 0.10, // fine\r\n"
          "\t\"exclude_nodes\": [\"a\\\"b\\\\\\u000a// c\"]\r\n}");
    CHECK(bake::SettingsReader().parse(json.text(), "level.json").exclude_nodes.at(0) == "a\"b\\\n// c");

    JsonText fresh;
    fresh.append("lights", R"({"range": 1})");
    fresh.append("lights", R"({"range": 2, "radius": 1})");
    fresh.set("seed", "1");
    fresh.remove("lights/0");
    fresh.remove("lights/0/radius");
    CHECK(fresh.text() == "{\n  \"lights\": [\n    {\"range\": 2}\n  ],\n  \"seed\": 1\n}\n");
}

TEST_CASE("what is written to the file meanwhile outlasts saving and undoing", "[editing]") {
    Room room;
    room.write();
    room.folder.write("room.json", R"({"seed": 1, "error": 0.5})");
    viewer::Session session = open_room(room);
    const auto on_disk = [&] { return read_file(room.folder / "room.json"); };

    CHECK_FALSE(set_key(session, "error", "7"));
    CHECK_THAT(session.error(), ContainsSubstring("between 0 and 1"));
    REQUIRE((set_key(session, "error", "0.25") && session.has_unsaved_work()));
    room.folder.write("room.json", R"({"seed": 2, /* theirs */ "error": 0.5})");
    REQUIRE(save_in_place(session));
    CHECK(on_disk() == R"({"seed": 2, /* theirs */ "error": 0.25})");
    session.undo();
    CHECK(session.file().json().text() == R"({"seed": 2, /* theirs */ "error": 0.5})");

    // Where both changed a key the file wins, and a file that cannot be read is never written over.
    for (const char* theirs : {R"({"error": 0.125})", R"({"error": 0.1, half typed)"}) {
        room.folder.write("room.json", theirs);
        CHECK_FALSE(save_in_place(session));
        CHECK(on_disk() == theirs);
        CHECK(session.settings().error == 0.125f);
    }
    CHECK_FALSE(session.save(room.folder / "cube.bin", session.baked_path()));
    CHECK_THAT(session.error(), ContainsSubstring("is an input"));
}

TEST_CASE("settings that are saved in another folder still find their sky", "[editing]") {
    Room room;
    room.folder.write("sky.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x80\x80\x81\x80\x80\x80\x81");
    room.write(R"("sky": {"image": "sky.hdr"})");
    create_directory(room.folder / "other");
    viewer::Session session = open_room(room);
    REQUIRE(session.save(room.folder / "other" / "copy.json", session.baked_path()));
    CHECK(bake::load_settings(room.folder / "other" / "copy.json").sky.image != nullptr);
}

TEST_CASE("a dragged handle follows the cursor, and a reflection probe stays in its box", "[editing]") {
    using viewer::Vector3;
    Room room;
    room.write(R"("reflection_probes": [{"position": [0.9, 1, 0], "box": {"min": [-1, 0, -1], "max": [1, 2, 1]}}])");
    viewer::Session session = open_room(room);
    viewer::Camera camera{.eye{3, 5, 6}};
    camera.look_along(Vector3(0, 1, 0) - camera.eye);
    const viewer::Item item{viewer::Item::Kind::reflection};
    const auto drag = [&](viewer::Handle::Kind kind, const Vector3& along, const auto& target_of) {
        const viewer::Shape shape = shape_of(session.settings(), item, Vector3::Zero());
        for (const viewer::Handle& handle : handles_of(shape, camera)) {
            if (handle.kind != kind || !handle.along.isApprox(along)) continue;
            const auto ray_to = [&](const Vector3& point) {
                return viewer::Ray{camera.eye, (point - camera.eye).normalized()};
            };
            const viewer::Shape next = dragged(shape, handle, ray_to(handle.point), ray_to(target_of(handle.point)));
            session.edit([&](JsonText& json) { reshape(json, session.settings(), item, next); });
        }
        return session.settings().reflection_probes->at(0);
    };
    const auto by = [](const Vector3& step) { return [step](const Vector3& at) { return Vector3(at + step); }; };

    const bake::ReflectionPlacement sized = drag(viewer::Handle::Kind::face, Vector3::UnitX(), by({-0.5f, 0, 0}));
    CHECK((sized.box == Box{{-1, 0, -1}, {0.5f, 2, 1}} && sized.position == Vec3{0.49f, 1, 0}));
    const bake::ReflectionPlacement moved = drag(viewer::Handle::Kind::arrow, Vector3::UnitZ(), by({0, 0, 2}));
    CHECK((moved.box == Box{{-1, 0, 1}, {0.5f, 2, 3}} && moved.position == Vec3{0.49f, 1, 2}));
    const bake::ReflectionPlacement turned = drag(viewer::Handle::Kind::turn, Vector3::Zero(), [](const Vector3& at) {
        const Vector3 center(-0.25f, 1, 2);
        return Vector3(center + Eigen::AngleAxisf(20 * viewer::degree, Vector3::UnitY()) * (at - center));
    });
    CHECK((!turned.box && turned.turned_box && turned.turned_box->size == Vec3{1.5f, 2, 2}));
    CHECK_THAT(shape_of(session.settings(), item, Vector3::Zero()).yaw(), WithinAbs(20, 0.05));
    session.undo();
    CHECK_FALSE(session.has_unsaved_work());
}

TEST_CASE("the scene's own sun and the default daylight are edited as copies in the settings", "[editing]") {
    Room room;
    room.write(R"("seed": 0)");
    const std::string node = GENERATE("none", "", R"("name": "Sun", )");
    if (node != "none") {
        JsonText scene(read_file(room.folder / "room.gltf"));
        scene.set("extensions/KHR_lights_punctual/lights/0", R"({"type": "directional", "intensity": 10})");
        scene.append("nodes", "{" + node + R"("extensions": {"KHR_lights_punctual": {"light": 0}}})");
        scene.append("scenes/0/nodes", "1");
        room.folder.write("room.gltf", scene.text());
    }
    viewer::Session session = open_room(room);
    const Rgb sky = session.light().sky.color;
    move_sun(session, {0, 1, 0});
    float lux = 0;
    for (const bake::Light& light : session.light().lights) lux += light.intensity;
    CHECK((lux == 10 && session.light().sky.color == sky));
    CHECK(session.settings().lights.at(0).direction == Vec3{0, -1, 0});
    session.undo();
    CHECK((!session.has_unsaved_work() && toward_sun(session).value().y() < 0.9f));
}

TEST_CASE("a warning and the worst places are listed, each with a view of it", "[editing]") {
    Room room;
    room.add_box({{1.9f, 0.9f, 0.9f}, {2.1f, 1.1f, 1.1f}}, Room::matte({0.5f, 0.5f, 0.5f}));
    room.bake(R"("sky": {"color": [1, 1, 1]}, "reflection_probes": [], "lights": [{"position": [2, 1, 1]}],
        "keep_nodes": ["*"])");
    viewer::Session session({room.folder / "room.gltf", room.folder / "room.json", room.folder / "room.probes"},
                            [](const std::string&) {});
    session.get_started();
    session.finish_job();
    REQUIRE(session.faults().size() == 1);
    const viewer::Camera camera = looking_at(session.faults()[0].place.value(), *session.level(), {});
    CHECK((camera.pivot().isApprox(viewer::Vector3(2, 1, 1)) && camera.orbit_radius > 2));

    set_key(session, "silence", R"(["lamp-enclosed"])");
    CHECK((session.faults().empty() && !session.is_outdated()));
    session.verify(8);
    session.finish_job();
    CHECK(session.faults().size() == 10);
}
