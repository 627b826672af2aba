// The viewer's parts that need no OpenGL.

#include "session.hpp"

#include "edit/placing.hpp"
#include "picture.hpp"
#include "room.hpp"
#include "staging.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

namespace {

void discard(const std::string& /*line*/) {}

}  // namespace

TEST_CASE("dropped files replace the scene, the settings or the bake", "[session]") {
    Room first, second;
    first.bake();
    second.add_box({{0, 0, 0}, {1, 5, 1}}, Room::matte({1, 1, 1}));
    second.bake(R"("sky": {"color": [3, 3, 3]}, "reflection_probes": [])");
    viewer::Session session({first.folder / "room.gltf", first.folder / "room.json", first.folder / "room.probes"},
                            discard);
    const auto drop = [&](const std::vector<std::filesystem::path>& files) { session.open(files); };
    const auto ambient = [&] { return session.light().baked->ambient().mean(); };
    REQUIRE(ambient() < 0.3f);

    drop({second.folder / "room.probes"});
    CHECK(ambient() > 1);
    CHECK(toward_sun(session));
    drop({second.folder / "room.json"});
    CHECK_FALSE(toward_sun(session));

    drop({second.folder.write("notes.txt", "not a bake")});
    CHECK_THAT(session.error(), ContainsSubstring("notes.txt"));
    CHECK(session.sources().baked == second.folder / "room.probes");
    CHECK(ambient() > 1);

    // A scene with no bake is baked.
    drop({first.folder / "room.json", second.folder / "room.gltf"});
    CHECK(session.error().empty());
    CHECK(session.level()->world.bounds().max().y() == 5);
    REQUIRE(eventually([&] {
        session.poll({0, 0, 0});
        return session.activity().name.empty();
    }));
    CHECK(session.light().baked->probes().volume(0).packed);
    CHECK(session.has_unsaved_bake());
}

TEST_CASE("the program, the viewer, the library and the C example give the same bytes", "[session]") {
    // The Python package's tests bake the same level.
    const TemporaryFolder folder;
    const Path level = source_path("tests/package/floor.gltf"), settings = source_path("tests/package/floor.json");
    REQUIRE(run_program("probe-bake", {level, "-c", settings, "-o", folder / "program.probes"}).status == 0);
    REQUIRE(run_program("example-c-bake", {level, settings, folder / "c.probes"}).status == 0);
    const bake::Settings loaded = bake::load_settings(settings);
    bake::save(folder / "library.probes", bake::bake(bake::load_gltf(level, loaded).scene, loaded).file);
    viewer::Session session({level, settings}, discard);
    session.bake(viewer::BakeKind::full);
    session.finish_job();
    REQUIRE(session.save(folder / "viewer.json", folder / "viewer.probes"));
    for (const char* other : {"c.probes", "library.probes", "viewer.probes"})
        CHECK((read_file(folder / other) == read_file(folder / "program.probes")));
}

TEST_CASE("a bake is checked against the level and the settings that it is opened with", "[session]") {
    Room room;
    room.bake();
    const viewer::Sources sources{room.folder / "room.gltf", room.folder / "room.json", room.folder / "room.probes"};
    std::string log;
    const auto is_outdated = [&] {
        return viewer::Session(sources, [&](const std::string& line) { log = line; }).is_outdated();
    };
    CHECK_FALSE(is_outdated());
    room.write(R"("sky": {"color": [3, 3, 3]})");
    CHECK(is_outdated());
    CHECK_THAT(log, ContainsSubstring("has changed since"));
    room.add_box({{0, 0, 0}, {1, 1, 1}}, Room::matte({1, 1, 1}));
    room.write();
    CHECK(is_outdated());
    CHECK_THAT(log, ContainsSubstring("is new"));
    CHECK_THROWS_WITH(viewer::Session({source_path("tests/package/floor.gltf"), {}, sources.baked}, discard),
                      ContainsSubstring("room.probes is the bake of another level"));
}

TEST_CASE("the viewer exports no level whose lamps were edited since its bake", "[session]") {
    Room room;
    room.bake(Room::daylight() + R"(, "lightmaps": {"texel_size": 4})");
    viewer::Session session({room.folder / "room.gltf", room.folder / "room.json", room.folder / "room.probes"},
                            discard);
    move_sun(session, {0, 1, 0});
    session.export_bake({bake::ExportFormat::gltf, room.folder / "lit"});
    CHECK_THROWS_WITH(session.finish_job(), ContainsSubstring(R"("lights" is not as it was)"));
    session.undo();
    session.export_bake({bake::ExportFormat::gltf, room.folder / "lit"});
    session.finish_job();
    CHECK(exists(room.folder / "lit/lit.glb"));
}

TEST_CASE("moving the sun rebakes the probes to the closed form", "[session]") {
    Room room;
    room.bake();
    viewer::Session session({room.folder / "room.gltf", room.folder / "room.json", room.folder / "room.probes"},
                            discard);
    const auto lux_from_floor = [&] {
        return linear_irradiance(session.light().baked->probes().sample({0, 0.2f, 0}), {0, -1, 0}).g;
    };
    CHECK_THAT(lux_from_floor(), WithinRel(Room::albedo * (pi * Room::sky + Room::sun_lux * 0.7071f), 0.03f));

    const auto settles = [&] {
        return eventually([&] {
            session.poll({0, 0, 0});
            return !session.has_job();
        });
    };
    // The first edit finds no cache, and the second starts from that of the first.
    move_sun(session, {0, 1, 0});
    REQUIRE(settles());
    CHECK_THAT(session.notice(), ContainsSubstring("Baked in"));
    CHECK_THAT(lux_from_floor(), WithinRel(Room::albedo * (pi * Room::sky + Room::sun_lux), 0.03f));
    session.end_gesture();
    session.undo();
    REQUIRE(settles());
    CHECK_THAT(session.notice(), ContainsSubstring("Rebaked in"));
    CHECK_THAT(lux_from_floor(), WithinRel(Room::albedo * (pi * Room::sky + Room::sun_lux * 0.7071f), 0.03f));
    CHECK((session.error().empty() && !session.is_outdated() && session.has_unsaved_bake()));
}

TEST_CASE("a level that is saved from outside is rebaked, roughly at first, with its lightmaps", "[session]") {
    Room room;
    const std::string settings = Room::daylight() + R"(, "lightmaps": {"texel_size": 2})";
    room.write(settings);
    const viewer::Sources sources{room.folder / "room.gltf", room.folder / "room.json", room.folder / "room.probes"};
    REQUIRE(run_program("probe-bake",
                        {Path(sources.scene), "-c", Path(sources.settings), "-o", Path(sources.baked), "--incremental"})
                .status == 0);
    std::string log;
    viewer::Session session(sources, [&](const std::string& line) { log += line + '\n'; });

    room.add_box({{0, 0, 0}, {1, 1, 1}}, Room::matte({1, 1, 1}));
    room.write(settings);
    REQUIRE(eventually([&] {
        session.poll({0, 0, 0});
        return log.find("Rebaked in") != std::string::npos;
    }));
    CHECK(bake::lightmaps_fit(session.light().baked->probes().snapshot(), session.level()->scene));
    CHECK_THAT(log, !ContainsSubstring("warning"));
    CHECK((!session.is_outdated() && session.has_unsaved_bake() && !session.has_unsaved_work()));
}

TEST_CASE("moving the sun leaves a bake running, and cancelling ends it", "[session]") {
    Room room;
    room.write();
    viewer::Session session({room.folder / "room.gltf", room.folder / "room.json"}, discard);
    session.get_started();
    move_sun(session, {0, 1, 0});
    session.finish_job();
    CHECK((session.has_unsaved_bake() && session.is_outdated() && !session.baked()->probes().is_preview()));

    // It would take hours, and the session waits for its threads when it ends.
    session.edit([](viewer::JsonText& json) { json.set("spacing", "0.05"), json.set("samples", "262144"); });
    session.bake(viewer::BakeKind::full);
    session.cancel();
    CHECK((!session.has_job() && session.has_unsaved_bake()));
}

TEST_CASE("the quantization error of a packed file is measured", "[session]") {
    Room room;
    room.bake();
    viewer::Session session({room.folder / "room.gltf", room.folder / "room.json", room.folder / "room.probes"},
                            discard);
    session.measure_quantization();
    session.finish_job();
    const float error = session.light().baked->quantization_error({0, 0}).value_or(0);
    CHECK((error > 0 && error < 0.05f && !session.has_unsaved_work()));
}

TEST_CASE("with no camera in the scene, the view starts inside its room with the character ahead", "[session]") {
    Room room;
    const Box hall{{5, 0, 2}, {15, 3, 7}};
    for (int axis = 0; axis < 3; ++axis) {
        for (const float at : {hall.min[axis] - 0.2f, hall.max[axis]}) {
            Box wall = hall;
            wall.min[axis] = at;
            wall.max[axis] = at + 0.2f;
            room.add_box(wall, Room::matte({0.5f, 0.5f, 0.5f}));
        }
    }
    if (GENERATE(false, true)) {
        // A vast ground, under a sky box whose faces look inward.
        room.add_box({{-900, -2, -900}, {900, -0.01f, 900}}, Room::matte({0.5f, 0.5f, 0.5f}));
        for (const float at : {-900.0f, 900.0f}) {
            room.add_box({{at, 0, -900}, {at + 1, 500, 900}}, Room::matte({0.5f, 0.5f, 0.5f}));
            room.add_box({{-900, 0, at}, {900, 500, at + 1}}, Room::matte({0.5f, 0.5f, 0.5f}));
        }
        room.add_box({{-900, 500, -900}, {900, 501, 900}}, Room::matte({0.5f, 0.5f, 0.5f}));
    }
    room.write(R"("lights": [{"type": "point", "position": [10, 2.5, 4], "intensity": 10}])");
    const viewer::Level level(room.folder / "room.gltf", bake::load_settings(room.folder / "room.json"));
    const viewer::Staging staging = viewer::stage(level, {});

    const viewer::Camera& camera = staging.view.camera;
    CHECK(viewer::to_eigen(hall).contains(camera.eye));
    CHECK_THAT(camera.eye.y(), WithinAbs(1.6, 0.01));
    CHECK(level.world.free_distance({camera.eye, camera.forward()}) > 4);
    const viewer::Vector2 off_screen(2, 2);
    CHECK(camera.project(staging.view.character.position, 16 / 9.0f).value_or(off_screen).norm() < 0.7f);
    for (const viewer::Vector3& point : staging.path) CHECK(viewer::to_eigen(hall).contains(point));
}

TEST_CASE("the exposure follows the light over any range, and ignores a small lamp", "[session]") {
    const float level = GENERATE(1e-4f, 1.0f, 3e4f);
    std::vector<Rgb> pixels(1000, {level, level, level});
    std::fill_n(pixels.begin(), 30, Rgb{1e4f * level, 0, 0});
    CHECK_THAT(level * std::exp2(viewer::metered_exposure(pixels).value_or(-99)), WithinAbs(0.35, 0.1));
    CHECK_FALSE(viewer::metered_exposure(std::vector<Rgb>(1000)));
}

TEST_CASE("a slider moves the probes, the sky and the direct light together, and outlasts a reload", "[session]") {
    Room room;
    room.bake(R"("reflection_probes": [], "time_of_day": {"steps": 3, "sky": {}},
        "light_groups": [{"name": "moon", "sky": {"color": [1, 1, 1]}, "weight": 0}], "lightmaps": {"texel_size": 4})");
    viewer::Session session({room.folder / "room.gltf", room.folder / "room.json", room.folder / "room.probes"},
                            discard, {.hour = 15.0f});
    REQUIRE(session.light().lights.size() == 1);
    CHECK_THAT(session.light().lights[0].direction.y, WithinAbs(-0.5, 1e-3));  // cos 45 degrees, twice.
    CHECK_FALSE(toward_sun(session));
    session.set_hour(0);
    session.set_group(0, {0, 2, 0});
    session.open(std::array<std::filesystem::path, 1>{room.folder / "room.probes"});
    CHECK((session.light().lights.empty() && session.light().sky.color == Rgb{0, 2, 0}));
    const auto layout = session.light().lightmap_layout;
    session.set_hour(1);
    CHECK((layout && layout == session.light().lightmap_layout));  // The lit meshes need not be built again.
    const Rgb lux = linear_irradiance(session.light().baked->probes().sample({0, 0.2f, 0}), {0, -1, 0});
    CHECK((lux.r == 0 && std::abs(lux.g / (2 * pi * Room::albedo) - 1) < 0.05f));
}
