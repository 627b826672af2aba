#include <fmt/core.h>

#include "bake/reflections/fixtures.hpp"
#include "brdf/bsdf.hpp"
#include "core/turned_box.hpp"
#include "libprobe/bake/bake.hpp"

namespace {

std::vector<std::byte> bake_file(const Scene& scene, Settings settings, std::vector<ReflectionPlacement> placements) {
    if (settings.volumes.empty()) settings.volumes = {{.counts{{1, 1, 1}}}};
    settings.samples = 4096;
    settings.reflection_format = LightmapFormat::rgb9e5;  // These cases are about geometry, and want exact colours.
    settings.reflection_probes = std::move(placements);
    return bake::bake(scene, settings, {.threads = 1}).file;
}

runtime::ReflectionSet load_set(const std::vector<std::byte>& file, const runtime::LoadOptions& options = {}) {
    const auto probes = runtime::ProbeSet::load(file, options);
    REQUIRE(probes);
    return runtime::ReflectionSet(*probes);
}

float weight_of(const runtime::ReflectionSet& set, std::uint32_t probe, const Vec3& position) {
    const runtime::ReflectionWeights blend = set.weights(position);
    for (std::size_t i = 0; i < blend.count; ++i) {
        if (blend.probes[i] == probe) return blend.weights[i];
    }
    return 0;
}

}  // namespace

TEST_CASE("a mirror ray shows the wall that it would hit, from anywhere in the box") {
    const Box room{{-3, -1, -2}, {3, 2, 2}};
    const auto colour = [](int wall) { return Rgb{1.0f + wall, 6.0f - wall, 1}; };
    Scene scene;
    for (int wall = 0; wall < 6; ++wall)
        add_quads(scene, {face(room, wall / 2, wall % 2, Facing::inward)}, grey(0, colour(wall)));
    const auto set = load_set(bake_file(scene, {}, {{{1, 0.5f, -0.5f}, 64, room}}));
    Dice dice;
    for (int i = 0; i < 120; ++i) {
        const int wall = i % 6;
        const Vec3 start = dice.inside(room, 0.01f);
        Vec3 target = dice.inside(room, 0.5f);
        target[wall / 2] = (wall % 2 == 0 ? room.min : room.max)[wall / 2];
        CHECK(colour_distance(set.reflection(start, (target - start) * (1 / length(target - start)), 0), colour(wall)) <
              0.01f);
    }

    const float nan = std::nanf("");
    for (const Vec3& odd : {Vec3{nan, 0, 0}, Vec3{1e30f, -infinity, 0}, Vec3{}}) {
        const Rgb value = set.reflection(odd, odd, odd.x);
        CHECK((value.r >= 0.99f && value.r <= 6.01f));
    }
    CHECK(set.texels(0, 3).size() == 6 * 8 * 8);
    CHECK(set.probe(0).levels == 4);
}

TEST_CASE("a turned box is kept in the file, and a mirror ray shows the wall that it would hit") {
    const TurnedBox turned{{5, 1, -2}, {6, 3, 4}, {0.1f, -0.5f, 0.7f, 0.5f}};
    const Box room{turned.size * -0.5f, turned.size * 0.5f};
    const Affine pose = Eigen::Translation3f(to_eigen(turned.center)) * Eigen::Quaternionf(turned.rotation.data());
    const auto colour = [](int wall) { return Rgb{1.0f + wall, 6.0f - wall, 1}; };
    Scene scene;
    for (int wall = 0; wall < 6; ++wall)
        add_quads(scene, {face(room, wall / 2, wall % 2, Facing::inward)}, grey(0, colour(wall)), to_transform(pose));
    const auto file = bake_file(scene, {}, {{to_vec3(pose * Vector3(1, 0.3f, -0.5f)), 64, {}, turned}});
    const auto set = load_set(file);
    CHECK(set.probe(0).turned_box == turned);
    CHECK(to_eigen(set.probe(0).box.value_or(Box{})).isApprox(to_eigen(room).transformed(pose), 1e-5f));
    CHECK(load_set(file, {.reflections = false}).size() == 0);
    Dice dice;
    for (int i = 0; i < 120; ++i) {
        const int wall = i % 6;
        Vec3 target = dice.inside(room, 0.5f);
        target[wall / 2] = (wall % 2 == 0 ? room.min : room.max)[wall / 2];
        const Vector3 from = pose * to_eigen(dice.inside(room, 0.01f)), to = pose * to_eigen(target);
        CHECK(colour_distance(set.reflection(to_vec3(from), to_vec3((to - from).normalized()), 0), colour(wall)) <
              0.01f);
    }
}

TEST_CASE("across a gap between two boxes, their probes cross-fade") {
    const auto set = load_set(
        bake_file({}, {.sky{.color{1, 1, 1}}},
                  {{{-4, 0, 0}, 16, Box{{-8, -1, -1}, {-1, 1, 1}}}, {{4, 0, 0}, 16, Box{{1, -1, -1}, {8, 1, 1}}}}));
    CHECK_THAT(weight_of(set, 0, {0, 0.3f, 0}), WithinAbs(0.5, 1e-5));
    float last = 1;
    for (int centimetres = -150; centimetres <= 150; ++centimetres) {
        const float weight = weight_of(set, 0, {centimetres / 100.0f, 0.3f, 0});
        CHECK_THAT(std::exchange(last, weight) - weight, WithinAbs(0.01, 0.0101));  // The steepest is 2 per metre.
    }
    CHECK(last == 0);
}

TEST_CASE("rooms blend in a doorway without a pop, and never through the wall or with the sky") {
    // Two rooms with a wall of no thickness at x = 0, which has a door at |z| < 0.6. A third probe stands outside.
    const Box west{{-4, 0, -3}, {0, 3, 3}}, east{{0, 0, -3}, {9, 3, 3}}, house{west.min, east.max};
    Scene scene;
    add_box(scene, house, grey(0, {1, 1, 1}), Facing::inward);
    add_quads(scene, {face({{0, 0, -3}, {0, 3, -0.6f}}, 0, 0), face({{0, 0, 0.6f}, {0, 3, 3}}, 0, 0)}, grey(0));
    const std::optional<Box> outdoors = GENERATE(std::optional<Box>(), std::optional(cube(30)));
    const auto set =
        load_set(bake_file(scene, {.sky{.color{9, 9, 9}}},
                           {{{-2, 1.5f, 0}, 16, west}, {{4, 1.5f, 0}, 16, east}, {{0, 5, 8}, 16, outdoors}}));
    Dice dice;
    for (int i = 0; i < 300; ++i) {
        CHECK(weight_of(set, 2, dice.inside(house, 0.01f)) == 0);
        const Vec3 by_wall{dice.between(0.12f, 0.6f), dice.between(0.1f, 2.9f), dice.between(1.2f, 2.9f)};
        CHECK(weight_of(set, 1, by_wall) == 1);
        CHECK(weight_of(set, 0, {-by_wall.x, by_wall.y, by_wall.z}) == 1);
        CHECK(weight_of(set, 2, {dice.between(-4, 9), dice.between(0, 3), 3.15f}) == 1);
    }

    float last = 1, largest_step = 0;
    for (int centimetres = -100; centimetres <= 100; ++centimetres) {
        const float weight = weight_of(set, 0, {centimetres / 100.0f, 1, 0.2f});
        largest_step = std::max(largest_step, std::abs(weight - std::exchange(last, weight)));
    }
    CHECK(last == 0);
    CHECK(largest_step < 0.05f);
}

TEST_CASE("beyond every box, a probe that sees the point wins over a nearer one behind a wall") {
    const Box hall{{-8, 0, -2}, {0, 3, 2}}, closet{{0.1f, 0, -2}, {3, 3, 2}};
    Scene scene;
    for (const Box& room : {hall, closet}) add_box(scene, room, grey(0, {1, 1, 1}), Facing::inward);
    const auto set =
        load_set(bake_file(scene, {}, {{{-6, 1, 0}, 16, Box{hall.min, {-4, 3, 2}}}, {{1, 1, 0}, 16, closet}}));
    CHECK(weight_of(set, 0, {-0.2f, 1, 0.5f}) == 1);
}

TEST_CASE("overlapping boxes cross-fade, and so do probes without boxes") {
    const bool has_boxes = GENERATE(true, false);
    std::vector<ReflectionPlacement> placements{{{-3, 0, 0}, 16}, {{3, 0, 0}, 16}};
    if (has_boxes) placements[0].box = {{-7, -1, -1}, {1, 1, 1}}, placements[1].box = {{-1, -1, -1}, {7, 1, 1}};
    const auto set = load_set(bake_file({}, {.sky{.color{1, 1, 1}}}, placements));
    CHECK_THAT(weight_of(set, 0, {0, 0.3f, 0}), WithinAbs(0.5, 1e-5));
    CHECK_THAT(weight_of(set, 0, {-0.6f, 0, 0}), WithinAbs(0.77, 0.1));
    CHECK(weight_of(set, 0, {-3, 0, 0}) > 0.999f);
    CHECK(weight_of(set, 1, {100, 0, 0}) > 0.5f);
}

TEST_CASE("a reflection dims in a dark place on request, and the light probes stand in without one") {
    // Two sealed rooms of radiance 4 and 1 share the probe of the brighter.
    Scene scene;
    add_box(scene, {{-3, -1, -1}, {-0.1f, 1, 1}}, grey(0, {4, 4, 4}), Facing::inward);
    add_box(scene, {{0.1f, -1, -1}, {3, 1, 1}}, grey(0, {1, 1, 1}), Facing::inward);
    const Settings settings{.volumes{{.bounds{{-2, 0, 0}, {2, 0, 0}}, .counts{{2, 1, 1}}}},
                            .encoding = Encoding::float32};
    const auto file = bake_file(scene, settings, {{{-2, 0, 0}, 16}});
    const runtime::Surface mirror{.position{2, 0, 0}, .metallic = 1, .roughness = 0};
    CHECK_THAT(load_set(file).shade(mirror, {0, 1, 0}).g, WithinRel(4, 0.01f));
    CHECK_THAT(load_set(file).shade(mirror, {0, 1, 0}, {.dim_reflections = true}).g, WithinRel(1, 0.03f));

    const auto without = load_set(file, {.reflections = false});
    CHECK(without.size() == 0);
    CHECK(without.weights({}).count == 0);
    CHECK_THAT(without.reflection(mirror.position, {0, 1, 0}, 0).g, WithinRel(1, 0.03f));
    CHECK_THAT(without.shade({.position = mirror.position}, {0, 1, 0}).g, WithinRel(1, 0.03f));
}

TEST_CASE("split-sum shading of a sphere is close to brute-force integration", "[split-sum]") {
    // A blue sky over dark ground, with a warm window 50 times as bright as the ground and about 30 degrees wide.
    const auto radiance = [](const Vec3& d) {
        const float sky = 0.5f + 0.5f * std::tanh(8 * d.y), window = std::exp(20 * (dot(d, {0.6f, 0.48f, 0.64f}) - 1));
        return Rgb{0.2f, 0.17f, 0.12f} + Rgb{0.2f, 0.5f, 1} * sky + Rgb{10, 8, 5} * window;
    };
    const auto set = load_set(bake_file({}, {.sky = painted_sky(512, radiance)}, {{{}, 256}}));
    const Rgb colour{1, 0.77f, 0.34f};
    const Vec3 to_eye{0, 0, 1};

    // The approximation's own error. Its lobe is round where the true one stretches, which shows most on rough metal.
    // That of a non-metal is mostly the light probe's, which has no band 2.
    for (const auto& [roughness, metal_bound] :
         {std::pair{0.0f, 0.01}, {0.1f, 0.01}, {0.25f, 0.04}, {0.5f, 0.11}, {0.75f, 0.15}, {1.0f, 0.11}}) {
        for (const float metallic : {1.0f, 0.0f}) {
            const PbrBsdf bsdf(to_eigen(colour), metallic, roughness);
            constexpr int pixels = 128, samples = 1024;
            double difference = 0, zh3_difference = 0, total = 0;
            for (int pixel = 0; pixel < pixels; ++pixel) {
                const Frame frame(sample_cosine(Sampler(1, pixel).next_2d()));  // Uniform over the sphere's disc.
                Color exact = Color::Zero();
                for (int i = 0; i < samples; ++i) {
                    Sampler sampler(pixel, i);
                    const Vector2 u = sampler.next_2d();
                    if (const auto s = bsdf.sample(frame.to_local(to_eigen(to_eye)), sampler.next_1d(), u)) {
                        exact += s->weight * to_eigen(radiance(to_vec3(frame.to_world(s->wi)))) / samples;
                    }
                }
                const runtime::Surface surface{{}, to_vec3(frame.z), colour, metallic, roughness};
                difference += colour_distance(set.shade(surface, to_eye, {.zh3 = false}), to_rgb(exact));
                zh3_difference += colour_distance(set.shade(surface, to_eye), to_rgb(exact));
                total += exact.matrix().norm();
            }
            INFO(fmt::format("metallic {}, roughness {}: {:.1f}%, with ZH3 {:.1f}%", metallic, roughness,
                             100 * difference / total, 100 * zh3_difference / total));
            if (metallic == 0) CHECK(zh3_difference < difference);
            CHECK(std::max(difference, zh3_difference) / total < (metallic == 1 ? metal_bound : 0.15));
        }
    }
}
