#include <fstream>

#include "core/file_format.hpp"
#include "core/mixing.hpp"
#include "core/random_groups.hpp"
#include "support/catch.hpp"

using namespace libprobe;
using namespace libprobe::test;

TEST_CASE("the frozen file with light groups opens whole, and is written back as it is") {
    const std::filesystem::path frozen = LIBPROBE_TEST_DATA "/version1-groups.probes";
    const auto level = read_probe_file(frozen, {.lightmaps = true});
    REQUIRE((level && level->groups && level->lightmaps));
    const LightGroups& groups = *level->groups;
    CHECK(groups.names == std::vector<std::string>{"moon", "lamp", "sun_0", "sun_1", "day_sky"});
    CHECK((groups.sun_path.value_or(SunPath{}).steps == 2 && groups.cubemaps.at(0).size() == 5));
    CHECK(groups.pages.at(0).at(0).size() == 3);  // A flat floor gets no bounced sunlight.
    CHECK(level->lightmaps->pages[0].occlusion.size() == 1);
    const Volume& volume = *level->volumes.at(0);
    REQUIRE((volume.light.occlusion && volume.bricks && volume.bricks->regions.at(0)->light.layers));
    std::array<Rgb, 6> moon_alone{{{1, 1, 1}}};
    std::array<ProbeLight, 1> light;
    mix_probes(groups, *volume.light.layers, moon_alone, {0, 1}, light);
    CHECK_THAT(light[0].c[0].b * sh_y0, WithinRel(3.0f, 0.05f));  // Under a sky of 3, over a white floor.

    std::vector<std::byte> bytes(file_size(frozen));
    std::ifstream(frozen, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    const std::vector<std::byte> again = write_probe_file(*level);
    auto chunks = *split_chunks(bytes);
    chunks.pop_back();  // The stamp of probe-bake.
    CHECK(std::ranges::equal(chunks, *split_chunks(again), [](const Chunk& a, const Chunk& b) {
        return a.type == b.type && std::ranges::equal(a.payload, b.payload);
    }));
}

TEST_CASE("a layer that names what the file lacks is refused") {
    std::mt19937 random(2);
    BakedLevel level = grouped_street(random);
    REQUIRE(read_probe_file(write_probe_file(level)));
    Volume volume = *level.volumes[0];
    Layers layers = *volume.light.layers;
    SECTION("source") {
        layers[1].source = 3;
    }
    SECTION("codebooks") {
        layers[0].codebooks = 1;
    }
    SECTION("order") {
        std::swap(layers[0].runs.front(), layers[0].runs.back()), layers[0].runs.push_back({{0, 1}});
    }
    SECTION("number") {
        layers[1].words[0] = 0x7fc00000;
    }
    volume.light.layers = std::make_shared<Layers>(layers);
    level.volumes[0] = std::make_shared<Volume>(volume);
    const auto read = read_probe_file(write_probe_file(level));
    REQUIRE_FALSE(read);
    CHECK_THAT(read.error().message, ContainsSubstring("light groups of its probes are malformed"));
}
