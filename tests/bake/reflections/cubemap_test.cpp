#include <cstring>

#include "bake/reflections/fixtures.hpp"

TEST_CASE("faces follow OpenGL's table") {
    // The direction of s = 0.5, t = 0.25 on each face, from table 8.19 of the OpenGL 4.6 specification.
    const std::array<Vec3, 6> expected{{{1, -0.25f, -0.5f},
                                        {-1, -0.25f, 0.5f},
                                        {0.5f, 1, 0.25f},
                                        {0.5f, -1, -0.25f},
                                        {0.5f, -0.25f, 1},
                                        {-0.5f, -0.25f, -1}}};
    for (int face = 0; face < cube_faces; ++face) {
        CHECK(cube_direction({face, 0.5f, 0.25f}) == expected[face]);
        const CubePoint point = cube_point(expected[face] * 4);
        CHECK((point.face == face && point.s == 0.5f && point.t == 0.25f));
    }
}

TEST_CASE("filtering is continuous across edges and corners") {
    const CubeGrid grid{8};
    Dice dice;
    std::vector<Rgb> texels(grid.texels());
    for (Rgb& texel : texels) texel.r = dice.between(0, 1);
    const auto sample = [&](const Vec3& d) {
        return grid.sample(cube_point(d), [&](std::size_t i) { return texels[i]; }).r;
    };
    float worst = 0;
    for (int i = 0; i < 5000; ++i) {
        Vec3 on_edge = dice.inside(cube(1), 0);
        for (int axis = 0; axis < 3; ++axis) {
            if (axis != i % 4) on_edge[axis] = std::copysign(1.0f, on_edge[axis]);
        }
        const Vec3 step = dice.direction() * 1e-4f;
        worst = std::max(worst, std::abs(sample(on_edge + step) - sample(on_edge - step)));
    }
    CHECK(worst < 3e-3f);  // The step is under 0.002 texels.
}

TEST_CASE("RGB9E5 rounds to half a step, and holds nothing infinite") {
    CHECK(encode_rgb9e5({1, 0.5f, 0}) == (16u << 27 | 128u << 9 | 256u));
    CHECK(decode_rgb9e5(encode_rgb9e5({infinity, -1, std::nanf("")})) == Rgb{rgb9e5_max, 0, 0});
    CHECK(decode_rgb9e5(encode_rgb9e5({1.9999f, 0, 0})).r == 2);
    CHECK(encode_rgb9e5({}) == 0);
    Dice dice;
    float worst = 0;
    for (int i = 0; i < 10000; ++i) {
        const Color value = Color(1, dice.between(0, 1), dice.between(0, 1)) * std::exp2(dice.between(-16, 15.9f));
        worst = std::max(worst,
                         (to_eigen(decode_rgb9e5(encode_rgb9e5(to_rgb(value)))) - value).abs().maxCoeff() / value[0]);
    }
    CHECK(worst <= 1.0f / 511);
}

TEST_CASE("a probe's payload reads back, and a damaged one is refused") {
    ReflectionProbe probe{.position{1, 2, 3}, .box = cube(4), .resolution = 16, .scale = 8};
    probe.texels.assign(6 * (16 * 16 + 8 * 8), 0x12345678);
    probe.inverse_depths.assign(ReflectionProbe::depth_values, 0.25f);
    ByteWriter writer;
    write_reflection_probe(probe, writer);
    std::vector<std::byte> payload = writer.take();
    const auto read = [&] {
        ByteReader reader(payload);
        return read_reflection_probe(reader);
    };
    REQUIRE(read());
    CHECK(*read() == probe);

    SECTION("a wrong size") {
        payload.resize(GENERATE(0, 47, 48, 7728, 33863, 33865));
        CHECK(!read());
    }
    SECTION("a wrong field") {
        constexpr std::uint32_t not_a_number = 0x7fc00000, hundred = 0x42c80000;
        using Patch = std::pair<int, std::uint32_t>;
        const auto [offset, value] =
            GENERATE_COPY(Patch{0, not_a_number}, Patch{12, 8}, Patch{12, 24}, Patch{12, 2048}, Patch{12, 1u << 31},
                          Patch{16, hundred}, Patch{40, 2}, Patch{44, 0}, Patch{33860, not_a_number});
        std::memcpy(&payload[offset], &value, sizeof value);
        CHECK(!read());
    }
}
