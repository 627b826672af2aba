#include "bake/guard/painted_volume.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::bake;
using namespace libprobe::test;

namespace {

constexpr float clearance = 0.15f;

/// A rigid motion, as the scene and as the test need it.
struct Pose {
    Eigen::Matrix3f turn = Eigen::Matrix3f::Identity();
    Vec3 shift;

    [[nodiscard]] Transform transform() const {
        return {to_vec3(turn.col(0)), to_vec3(turn.col(1)), to_vec3(turn.col(2)), shift};
    }
    [[nodiscard]] Vec3 to_world(const Vec3& p) const { return to_vec3(turn * to_eigen(p)) + shift; }
    [[nodiscard]] Vec3 to_local(const Vec3& p) const { return to_vec3(turn.transpose() * to_eigen(p - shift)); }
};

Pose random_pose(std::mt19937& random, const Vec3& shift = {}) {
    const Vector3 axis = to_eigen(point_in(random, cube(1))).normalized();
    return {Eigen::AngleAxisf(uniform(random, 0, 3), axis).matrix(), shift};
}

Box centred(const Vec3& half) {
    return {half * -1, half};
}

/// The share of the points in `box`, clear of its faces, whose light is over 1% from another colour than `channel`.
float share_leaking(std::mt19937& random, const Volume& volume, const Pose& pose, const Box& box, float Rgb::*channel) {
    constexpr int points = 2000;
    int leaking = 0;
    for (int i = 0; i < points; ++i) {
        leaking += sample_volume(volume, pose.to_world(point_in(random, box, -clearance))).c[0].*channel < 0.99f;
    }
    return static_cast<float>(leaking) / points;
}

/// Rooms on each side of x = 0, joined by a door.
Scene rooms_with_door(float half_wall, float half_door, const Pose& pose) {
    Scene scene;
    add_box(scene, centred({3, 1.4f, 2}), grey(0.5f, {1, 1, 1}), Facing::inward, pose.transform());
    for (const Box& wall : {Box{{-half_wall, -1.4f, -2}, {half_wall, 1.4f, -half_door}},
                            Box{{-half_wall, -1.4f, half_door}, {half_wall, 1.4f, 2}},
                            Box{{-half_wall, 0.7f, -half_door}, {half_wall, 1.4f, half_door}}}) {
        half_wall > 0 ? add_box(scene, wall, grey(0.5f), Facing::outward, pose.transform())
                      : add_quads(scene, {face(wall, 0, 0)}, grey(0.5f), pose.transform());
    }
    return scene;
}

}  // namespace

TEST_CASE("light stays on its side of a wall of any thickness, angle and sidedness") {
    const float thickness = GENERATE(0.0f, 0.1f, 0.6f);
    const int variant = GENERATE(0, 1, 2);
    CAPTURE(thickness, variant);
    std::mt19937 random(static_cast<unsigned>(100 * thickness) + variant);
    const Pose pose = variant == 0 ? Pose{} : random_pose(random, variant == 2 ? Vec3{5000, 0, -3000} : Vec3{});
    const Vec3 inner{1.6f, 1.2f, 1.4f}, outer = inner + Vec3{thickness, thickness, thickness};
    const Material wall = variant == 1 ? two_sided(grey(0.5f)) : grey(0.5f);
    Scene scene;
    add_box(scene, centred(inner), wall, Facing::inward, pose.transform());
    if (thickness > 0) add_box(scene, centred(outer), wall, Facing::outward, pose.transform());

    const ProbeLayout layout = lay_out(scene, shifted_grid(random, {4, 4, 4}, pose.shift));
    const Volume volume = painted(layout, [&](const Vec3& p) {
        return Rgb{outside_by(pose.to_local(p), inner) < 0 ? 1.0f : 0,
                   outside_by(pose.to_local(p), outer) > 0 ? 1.0f : 0};
    });
    CHECK(share_leaking(random, volume, pose, centred(inner), &Rgb::r) <= 0.002f);
    for (int axis = 0; axis < 3; ++axis) {
        Box beside = centred(outer);
        beside.min[axis] = outer[axis];
        beside.max[axis] = outer[axis] + 0.7f;
        CHECK(share_leaking(random, volume, pose, beside, &Rgb::g) <= 0.002f);
    }
}

TEST_CASE("rooms that are wound outward and lit from within keep their colours") {
    std::mt19937 random(GENERATE(1, 2));
    const Pose pose = random_pose(random);
    const Box left{{-2.5f, -1.3f, -1.5f}, {-0.01f, 1.3f, 1.5f}}, right{{0.01f, -1.3f, -1.5f}, {2.5f, 1.3f, 1.5f}};
    Scene scene;
    add_box(scene, left, two_sided(grey(0, {1, 0, 0})), Facing::outward, pose.transform());
    add_box(scene, right, grey(0.5f), Facing::outward, pose.transform());
    const ProbeLayout layout = lay_out(scene, shifted_grid(random, {3, 3, 3}), {pose.to_world({1, 1, 0})});
    const Volume volume = painted(layout, [&](const Vec3& world) {
        const Vec3 p = pose.to_local(world);
        return outside_by(p, {2.5f, 1.3f, 1.5f}) > 0 ? Rgb{} : p.x < 0 ? Rgb{1, 0, 0} : Rgb{0, 1, 0};
    });
    CHECK(share_leaking(random, volume, pose, left, &Rgb::r) <= 0.005f);
    CHECK(share_leaking(random, volume, pose, right, &Rgb::g) <= 0.005f);
}

TEST_CASE("a corridor that holds no lattice point gets its own light") {
    std::mt19937 random(1);
    const Vec3 half{2.2f, 1.2f, 0.35f};
    Scene scene;
    add_box(scene, centred(half), grey(0.5f, {1, 1, 1}), Facing::inward);
    add_box(scene, centred(half + Vec3{0.05f, 0.05f, 0.05f}), grey(0.5f));
    const ProbeLayout layout = lay_out(scene, {{{-3, -2, -1.5f}, {3, 2, 1.5f}}, {7, 5, 4}});
    const Volume volume = painted(layout, [&](const Vec3& p) { return Rgb{outside_by(p, half) < 0 ? 1.0f : 0}; });
    CHECK(volume.layout.probe_count() > volume.layout.grid.size());
    CHECK(share_leaking(random, volume, {}, centred(half), &Rgb::r) == 0);
}

TEST_CASE("light changes gradually through a doorway, and along the wall beside it") {
    const float half_wall = GENERATE(0.0f, 0.06f), half_door = GENERATE(0.4f, 0.6f);
    const int seed = GENERATE(1, 2, 3);
    CAPTURE(half_wall, half_door, seed);
    std::mt19937 random(seed);
    const Pose pose{Eigen::AngleAxisf(0.45f * static_cast<float>(seed - 1), Vector3::UnitY()).matrix()};
    const ProbeLayout layout =
        lay_out(rooms_with_door(half_wall, half_door, pose), shifted_grid(random, {2.5f, 1.4f, 2.5f}));
    // Far harsher than real light, which fades through a door: one room is 1 right up to the door, and the other 0.
    const Volume volume = painted(layout, [&](const Vec3& p) { return Rgb{pose.to_local(p).x < 0 ? 1.0f : 0}; });

    float largest_step = 0;
    const auto walk = [&](const Vec3& start, const Vec3& centimetre) {
        const auto light = [&](int step) {
            return sample_volume(volume, pose.to_world(start + centimetre * static_cast<float>(step))).c[0].r;
        };
        for (int step = 0; step < 300; ++step)
            largest_step = std::max(largest_step, std::abs(light(step + 1) - light(step)));
    };
    for (int i = 0; i < 12; ++i) {
        const float y = uniform(random, -1.2f, 0.5f);
        walk({-1.5f, y, uniform(random, -1, 1) * (half_door - clearance)}, {0.01f, 0, 0});
        walk({(i % 2 ? 1.0f : -1.0f) * (half_wall + uniform(random, clearance, 0.6f)), y, -1.5f}, {0, 0, 0.01f});
    }
    CHECK(largest_step < 0.12f);
    CHECK(sample_volume(volume, pose.to_world({half_wall + clearance, 0, 1.8f})).c[0].r < 0.05f);
}

TEST_CASE("cells away from surfaces stay exactly trilinear") {
    std::mt19937 random(1);
    Scene scene;
    add_box(scene, centred({3.3f, 3.3f, 3.3f}), grey(0.5f, {1, 1, 1}), Facing::inward);
    CHECK(lay_out(scene, {cube(2), {5, 5, 5}}).leak == nullptr);

    const Volume volume = painted(lay_out(scene, {cube(4), {9, 9, 9}}), [](const Vec3&) { return Rgb{}; });
    Volume plain = volume;
    plain.layout.leak = nullptr;
    REQUIRE(volume.layout.leak);
    for (int i = 0; i < 500; ++i) {
        const Vec3 point = point_in(random, cube(3));
        REQUIRE(probe_weights(volume.layout, point).weights == probe_weights(plain.layout, point).weights);
    }
}

TEST_CASE("foliage and clutter cause no dark spots") {
    std::mt19937 random(1);
    const Grid grid{cube(2), {5, 5, 5}};
    Material leaves = two_sided(grey(0.5f));
    leaves.alpha_mode = AlphaMode::mask;
    leaves.base_color_texture = Texture{.nearest = true, .transform{8, 0, 0, 0, 1, 0}};
    Scene scene{.images = {{2, 1, {{255, 255, 255, 255}, {}}}}};
    for (int i = 0; i < 60; ++i) {
        add_quads(scene, {face(cube(0.4f), 0, 0)}, leaves, random_pose(random, point_in(random, cube(2))).transform());
    }
    CHECK(lay_out(scene, grid).leak == nullptr);

    // Half of the crates swallow a probe.
    const Vec3 half{0.15f, 0.15f, 0.15f};
    std::vector<Pose> crates;
    for (std::size_t i = 0; i < 60; ++i) {
        crates.push_back(random_pose(random, i % 2 ? point_in(random, cube(2)) : grid.position(2 * i)));
        add_box(scene, centred(half), two_sided(grey(0.5f)), Facing::outward, crates.back().transform());
    }
    const auto in_crate = [&](const Vec3& p) {
        return std::ranges::any_of(crates, [&](const Pose& crate) { return outside_by(crate.to_local(p), half) < 0; });
    };
    const Volume volume = painted(lay_out(scene, grid), [&](const Vec3& p) { return Rgb{in_crate(p) ? 0 : 1.0f}; });
    CHECK(share_leaking(random, volume, {}, cube(2), &Rgb::r) == 0);
}

TEST_CASE("the dark inside of a double-sided block under two cells wide does not show beside it") {
    std::mt19937 random(GENERATE(1, 2, 3, 4));
    const Pose pose = random_pose(random);
    const Vec3 half{0.8f, 0.85f, 0.9f};
    Scene scene;
    add_box(scene, centred(half), two_sided(grey(1)), Facing::outward, pose.transform());
    const Volume volume = painted(lay_out(scene, shifted_grid(random, {2, 2, 2})), [&](const Vec3& p) {
        return Rgb{outside_by(pose.to_local(p), half) > 0 ? 1.0f : 0};
    });
    float darkest = 1;
    for (int i = 0; i < 1200; ++i) {
        Vec3 point = point_in(random, centred(half));
        point[i % 3] = (half[i % 3] + uniform(random, 0.02f, 0.15f)) * (i % 2 == 0 ? 1 : -1);
        darkest = std::min(darkest, sample_volume(volume, pose.to_world(point)).c[0].r);
    }
    CHECK(darkest > 0.9f);
}
