#include "bake/reflections/fixtures.hpp"

namespace {

/// The mean and the RMS, over the mirror level, of `error(direction, radiance)`.
template <class Error>
std::pair<double, double> mirror_errors(const ReflectionProbe& probe, const Error& error) {
    const CubeGrid grid = probe.grid(0);
    double sum = 0, squares = 0;
    for (std::size_t i = 0; i < grid.texels(); ++i) {
        const double value = error(grid.direction(grid.texel(i)), decode_rgb9e5(probe.texels[i]) * probe.scale);
        sum += value, squares += value * value;
    }
    return {sum / static_cast<double>(grid.texels()), std::sqrt(squares / static_cast<double>(grid.texels()))};
}

/// Accepts the results of each stage from last to first.
class BackwardScheduler final : public Scheduler {
public:
    void run(const Stage& stage) override {
        for (std::size_t task = stage.tasks; task-- > 0;) stage.accept(task, stage.run(task));
    }
};

}  // namespace

TEST_CASE("a mirror in a glowing room is clean and unbiased, whatever the order of its tasks") {
    Scene scene;
    add_box(scene, cube(2), grey(0.6f, {1, 1, 1}), Facing::inward);
    const ReflectionPlacement placement{{0.5f, -1, 0.2f}, 64};
    const BakedReflection baked = bake_one(scene, {}, placement, 3);
    CHECK(baked.warnings.empty());

    // Radiance is emission / (1 - albedo). The target is 3%, and 24,576 texels average that down far below 0.5%.
    const auto [bias, rms] =
        mirror_errors(*baked.probe, [](const Vec3&, const Rgb& value) { return value.g / 2.5 - 1; });
    CHECK(std::abs(bias) < 0.005);
    CHECK(rms < 0.015);

    BackwardScheduler backward;
    CHECK(*bake_reflection_probe(World(scene, {}).tracer(), placement, 0, Settings().error, backward).probe ==
          *baked.probe);
}

TEST_CASE("the filter keeps a shadow's edge and a change of colour sharp") {
    // A floor, red where z < 0, lit by a sun of pi lux and a sky of 0.2. A roof far above shades it where x < 0.
    Scene scene;
    add_quads(scene, {face({{-50, 0, -50}, {50, 0, 0}}, 1, 1)}, {.base_color{0.8f, 0, 0}});
    add_quads(scene, {face({{-50, 0, 0}, {50, 0, 50}}, 1, 1)}, grey(0.5f));
    add_quads(scene, {face({{-20, 0, -20}, {0, 500, 20}}, 1, 1)}, grey(0));
    const Settings settings{.sky{.color{0.2f, 0.2f, 0.2f}}, .lights{{.type = LightType::directional, .intensity = pi}}};
    const auto probe = bake_one(scene, settings, {{0, 1, 0}, 64}).probe;

    // The edges lie between texels, so the texels on both sides must be right. The shadow's would be 500% too bright.
    float worst = 0;
    mirror_errors(*probe, [&](const Vec3& d, const Rgb& value) {
        const Rgb expected = (d.z < 0 ? Rgb{0.8f, 0, 0} : Rgb{0.5f, 0.5f, 0.5f}) * (d.x < 0 ? 0.2f : 1.2f);
        if (d.y < -0.3f) worst = std::max(worst, colour_distance(value, expected) / colour_distance(expected, {}));
        return 0;
    });
    CHECK(worst < 0.1f);
}

TEST_CASE("a sun smaller than a texel keeps its energy") {
    const std::uint32_t row = GENERATE(70, 256);
    SkyImage image{1024, 512, std::vector<Rgb>(std::size_t{1024} * 512)};
    image.texels[row * 1024 + 333] = {1e5f, 1e5f, 1e5f};
    const float flux = 1e5f * 2 * pi / 1024 * (std::cos(pi * row / 512) - std::cos(pi * (row + 1) / 512));
    const auto probe = bake_one({}, {.sky{.image = std::make_shared<const SkyImage>(image)}}, {{}, 64}).probe;
    double sum = 0;
    for (std::size_t i = 0; i < probe->grid(0).texels(); ++i) {
        sum += decode_rgb9e5(probe->texels[i]).r * probe->scale * probe->grid(0).solid_angle(probe->grid(0).texel(i));
    }
    // The sun fills a fiftieth of a texel or more, and so takes about 40 of its 2,000 stratified samples.
    CHECK_THAT(sum, WithinRel(flux, 0.15f));
}

TEST_CASE("light beyond RGB9E5 is scaled to fit, and past every scale it is clipped with a warning") {
    const float radiance = GENERATE(1e-7f, 1.0f, 2e9f, 1e15f);
    const BakedReflection baked = bake_one({}, {.sky{.color{radiance, radiance, radiance}}}, {{}, 16});
    const float stored = baked.probe->radiance({0, 1, 0}, 0.5f).b;
    if (radiance < 1e15f) {
        CHECK_THAT(stored, WithinRel(radiance, 0.004f));
        CHECK(baked.warnings.empty());
        CHECK((baked.probe->scale == 1) == (radiance == 1));
    } else {
        CHECK_THAT(stored, WithinRel(rgb9e5_max * max_storage_scale, 1e-5f));
        REQUIRE(baked.warnings.size() == 1);
        CHECK_THAT(baked.warnings[0].message, ContainsSubstring("clipped"));
    }
}

TEST_CASE("a probe inside a solid is black, with a warning") {
    Scene scene;
    add_box(scene, cube(1), grey(0.5f));
    const BakedReflection baked = bake_one(scene, {.sky{.color{1, 1, 1}}}, {{0.25f, 0, 0}, 16});
    CHECK(baked.probe->radiance({0, 1, 0}, 1) == Rgb{});
    REQUIRE(baked.warnings.size() == 1);
    CHECK_THAT(baked.warnings[0].message, ContainsSubstring("[0.25, 0, 0] seems to be inside a solid"));
}

TEST_CASE("a lit room that is double-sided is no solid, however it is wound") {
    Scene scene;
    Material walls = grey(0.5f);
    walls.double_sided = true;
    add_box(scene, cube(1), walls);
    CHECK(bake_one(scene, {.lights = {{.position{0, 0.5f, 0}}}}, {{0.25f, 0, 0}, 16}).warnings.empty());
}
