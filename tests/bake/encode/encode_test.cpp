#include "bake/guard/painted_volume.hpp"
#include "core/file_format.hpp"
#include "encode/probe_packer.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::bake;
using namespace libprobe::test;

namespace {

void add_sun(RadianceSh& sh, const Vec3& toward, const Rgb& lux) {
    const Vec3 d = toward * (sh_y1 / length(toward));
    add_scaled(sh, {{lux * sh_y0, lux * d.y, lux * d.z, lux * d.x}}, 1);
}

EncodedVolume pack(const std::vector<RadianceSh>& light, unsigned threads = 1) {
    ThreadScheduler scheduler(threads);
    const Grid row{cube(1), {static_cast<std::uint32_t>(light.size()), 1, 1}};
    return encode_volume("", lattice_layout(row), {.floats = light}, Encoding::packed32, scheduler);
}

float worst_error(const Volume& volume, const std::vector<RadianceSh>& light) {
    float worst = 0;
    for (std::size_t i = 0; i < light.size(); ++i) worst = std::max(worst, probe_error(volume.light[i], light[i]));
    return worst;
}

}  // namespace

TEST_CASE("32 bits keep red from the left and green from the right, over a million to one") {
    std::mt19937 random(1);
    std::vector<RadianceSh> light(2500);
    for (RadianceSh& sh : light) {
        const Vec3 point = point_in(random, cube(1));
        const float scale = std::pow(10.0f, uniform(random, -2, 4));
        const auto add_lamp = [&](const Vec3& lamp, const Rgb& colour) {
            add_sun(sh, lamp - point, colour * (scale / dot(lamp - point, lamp - point)));
        };
        add_lamp({-1.5f, 0, 0}, {1, 0.05f, 0.05f});
        add_lamp({1.5f, 0, 0}, {0.05f, 1, 0.05f});
        add_lamp({0, 2, 0}, {1, 1, 2});
    }
    light[7] = {};
    const EncodedVolume packed = pack(light);

    double sum = 0;
    for (std::size_t i = 0; i < light.size(); ++i) sum += probe_error(packed.volume.light[i], light[i]);
    CHECK(packed.quantization.mean == Approx(sum / 2499));
    CHECK(packed.quantization.mean < 0.025f);
    CHECK(packed.quantization.p95 < 0.055f);
    CHECK(packed.volume.light[7] == RadianceSh{});
    CHECK(write_probe_file({{std::make_shared<Volume>(packed.volume)}}).size() < 4 * light.size() + 16384);
    CHECK(pack(light, 3).volume.light.words == packed.volume.light.words);
}

TEST_CASE("a few probes are packed almost exactly, into a small file, however extreme") {
    std::vector<RadianceSh> light(8);
    for (std::size_t i = 0; i < 7; ++i) {
        Vec3 toward;
        toward[static_cast<int>(i % 3)] = i % 2 ? 1 : -1;
        add_sun(light[i], toward, (i < 4 ? Rgb{0, 0, 1} : Rgb{1, 1, 1}) * std::pow(1e6f, static_cast<float>(i) - 3));
    }
    const EncodedVolume packed = pack(light);
    CHECK(worst_error(packed.volume, light) < 0.005f);
    CHECK(write_probe_file({{std::make_shared<Volume>(packed.volume)}}).size() < 400);
}

TEST_CASE("a black volume stays black") {
    const std::vector<RadianceSh> light(300);
    const EncodedVolume packed = pack(light);
    CHECK(worst_error(packed.volume, light) == 0);
    CHECK(packed.quantization.mean == 0);
}

TEST_CASE("no sum of rows wraps around, even for suns from every direction in every colour") {
    std::mt19937 random(2);
    std::vector<RadianceSh> light(1500);
    for (RadianceSh& sh : light) {
        for (const Rgb& colour : {Rgb{1, 0, 0}, Rgb{0, 1, 0}, Rgb{0, 0, 1}})
            add_sun(sh, point_in(random, cube(1)), colour);
    }
    // A wrapped coefficient would be off by 4, an error of over 150%.
    CHECK(worst_error(pack(light).volume, light) < 0.6f);
}

TEST_CASE("probes that make up for their neighbours' rounding blend to truer light") {
    // The codebooks must cover a whole room, and the lattice is a small part of it.
    const auto light_at = [](const Vec3& point) {
        RadianceSh sh;
        for (const auto& [lamp, colour] : {std::pair<Vec3, Rgb>{{-1.5f, 0, 0}, {1, 0.2f, 0.1f}},
                                           {{1.5f, 0, 0.5f}, {0.1f, 1, 0.2f}},
                                           {{0, 2, -1}, {1, 1, 2}}})
            add_sun(sh, lamp - point, colour * (1 / dot(lamp - point, lamp - point)));
        return sh;
    };
    std::mt19937 random(1);
    std::vector<RadianceSh> room(2000), lattice;
    for (RadianceSh& sh : room) sh = light_at(point_in(random, cube(1)));
    const Grid grid{cube(0.1f), {8, 8, 8}};
    std::vector<ProbesBefore> before;
    for (std::uint32_t i = 0; i < grid.size(); ++i) {
        lattice.push_back(light_at(lattice_layout(grid).sites[i].position));
        before.push_back({i % 8 > 0 ? i - 1 : i, i / 8 % 8 > 0 ? i - 8 : i, i / 64 > 0 ? i - 64 : i});
    }
    ThreadScheduler scheduler(1);
    const IsValid all = [](std::size_t) { return true; };
    const ProbePacker packer(room, all, scheduler);
    const auto error_at_cell_centres = [&](std::span<const ProbesBefore> neighbours) {
        VolumeLight packed;
        (void)packer.pack({.floats = lattice}, all, packed, scheduler, neighbours);
        double squares = 0;
        for (std::uint32_t cell = 0; cell < 7 * 7 * 7; ++cell) {
            RadianceSh found, wanted;
            for (const std::uint32_t corner : {0, 1, 8, 9, 64, 65, 72, 73}) {
                const std::uint32_t i = cell % 7 + cell / 7 % 7 * 8 + cell / 49 * 64 + corner;
                add_scaled(found, packed[i], 1), add_scaled(wanted, lattice[i], 1);
            }
            squares += std::pow(probe_error(found, wanted), 2);
        }
        return std::sqrt(squares);
    };
    CHECK(error_at_cell_centres(before) < 0.7 * error_at_cell_centres({}));
}
