#include "bake/guard/painted_volume.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::bake;
using namespace libprobe::test;

namespace {

std::size_t count_sites(const ProbeLayout& layout, SiteKind kind) {
    return std::ranges::count(layout.sites, kind, &Site::kind);
}

}  // namespace

TEST_CASE("probes that lie on the walls, edges and corners of a room move into it") {
    const float half = GENERATE(0.2f, 2.0f, 60.0f);
    CAPTURE(half);
    Scene scene;
    add_box(scene, cube(half), grey(0.5f, {1, 1, 1}), Facing::inward);
    const ProbeLayout layout = lay_out(scene, {cube(half), {5, 5, 5}});
    REQUIRE(layout.leak);
    CHECK(layout.leak->moved.size() == 125 - 27);
    CHECK(layout.sites.size() == 125);
    CHECK(count_sites(layout, SiteKind::traced) == 125);
    for (const Site& site : layout.sites) CHECK(outside_by(site.position, cube(half).max) < -0.003f * half);
}

TEST_CASE("probes on a floor in the middle of the grid move to its front") {
    const float height = GENERATE(0.0f, 0.01f, -0.01f);
    Scene scene;
    add_quads(scene, {face({{-50, -1, -50}, {50, height, 50}}, 1, 1)}, two_sided(grey(0.5f)));
    const Grid grid{cube(1), {3, 3, 3}};
    const ProbeLayout layout = lay_out(scene, grid);
    for (std::size_t i = 0; i < grid.size(); ++i) {
        if (grid.position(i).y == 0) CHECK(layout.sites[i].position.y > 0.05f);
    }
}

TEST_CASE("probes in a solid move out if they are near its surface, and otherwise are filled and not traced") {
    Scene scene;
    add_box(scene, cube(2.2f), grey(0.5f));
    const ProbeLayout layout = lay_out(scene, {cube(3), {7, 7, 7}});
    CHECK(count_sites(layout, SiteKind::buried) == 27);
    const Volume volume =
        painted(layout, [](const Vec3& p) { return Rgb{outside_by(p, cube(2.2f).max) > 0 ? 1.0f : 99}; });
    for (std::size_t i = 0; i < volume.layout.probe_count(); ++i) {
        CHECK(volume.light[i].c[0].r == Approx(1));
        CHECK(volume.layout.valid(i) == (layout.sites[i].kind != SiteKind::buried));
        CHECK(volume.layout.position(i) == layout.sites[i].position);
    }
    CHECK(sample_volume(volume, {0.3f, 0.2f, 0.1f}).c[0].r == Approx(1));
}

TEST_CASE("a large sealed space is traced only if some light can get in") {
    enum Source { nothing, lamp, tiny_emitter, hole, window };
    const Source source = GENERATE(nothing, lamp, tiny_emitter, hole, window);
    CAPTURE(source);
    Scene scene;
    const Box room = cube(3);
    std::vector<Quad> walls(5);
    for (int i = 0; i < 5; ++i) walls[i] = face(room, i / 2, i % 2, Facing::inward);
    // The last wall stops 3 cm short, and a strip closes the gap.
    walls.push_back(face({room.min, {2.97f, 3, 3}}, 2, 1, Facing::inward));
    add_quads(scene, walls, grey(0.5f));
    Material strip = grey(0.5f);
    strip.transmission = source == window;
    if (source != hole) add_quads(scene, {face({{2.97f, -3, -3}, room.max}, 2, 1, Facing::inward)}, strip);
    if (source == tiny_emitter) add_box(scene, {{2.8f, 2.8f, 2.8f}, {2.801f, 2.801f, 2.801f}}, grey(0, {1e6f, 0, 0}));

    const Grid grid{cube(2.5f), {6, 6, 6}};
    const ProbeLayout layout = lay_out(scene, grid, std::vector(source == lamp, Vec3{2.8f, 2.8f, 2.8f}));
    CHECK(count_sites(layout, source == nothing ? SiteKind::unlit : SiteKind::traced) == grid.size());
    CHECK(painted(layout, [](const Vec3&) { return Rgb{1}; }).light[0].c[0].r == (source != nothing));
}

TEST_CASE("a grid of one layer or one row is guarded too") {
    const auto counts = GENERATE(values<std::array<std::uint32_t, 3>>({{5, 1, 5}, {5, 1, 1}}));
    Scene scene;
    add_quads(scene, {face({{0.4f, -9, -9}, {9, 9, 9}}, 0, 0)}, two_sided(grey(0.5f)));
    add_quads(scene, {face({{-9, -1, -9}, {9, 9, 9}}, 1, 0, Facing::inward)}, grey(0.5f));
    const Volume volume =
        painted(lay_out(scene, {cube(2), counts}), [](const Vec3& p) { return Rgb{p.x < 0.4f ? 1.0f : 0}; });
    CHECK(sample_volume(volume, {0.25f, 1, 0.3f}).c[0].r == Approx(1));
    CHECK(sample_volume(volume, {0.55f, 1, 0.3f}).c[0].r == 0);
}

TEST_CASE("probes stay above a double-sided ground, whichever way it is wound") {
    Scene scene;
    add_quads(scene, {face({{-5, -1, -5}, {5, 0, 5}}, 1, 1, GENERATE(Facing::outward, Facing::inward))},
              {.double_sided = true});
    const ProbeLayout layout = lay_out(scene, {{{-4, 0.5f, -4}, {4, 0.5f, 4}}, {5, 1, 5}});
    REQUIRE(layout.sites.size() == 25);
    for (const Site& site : layout.sites) CHECK(site.position.y == 0.5f);
}
