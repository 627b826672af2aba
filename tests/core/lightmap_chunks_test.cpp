#include <fstream>
#include <numbers>

#include "core/file_format.hpp"
#include "core/rgb9e5.hpp"
#include "support/catch.hpp"

using namespace libprobe;

namespace {

const std::filesystem::path frozen_lightmaps = LIBPROBE_TEST_DATA "/version1-lightmaps.probes";

}  // namespace

TEST_CASE("the frozen file with lightmaps opens whole, and is written back as it is") {
    const auto level = read_probe_file(frozen_lightmaps, {.lightmaps = true});
    REQUIRE((level && level->lightmaps));
    const LightmapPage& page = level->lightmaps->pages.at(0);
    const LightmapVertex& vertex = level->lightmaps->meshes.at(0).vertices.at(0);
    const auto texel = static_cast<std::size_t>(vertex.uv[1] * page.height) * page.width +
                       static_cast<std::size_t>(vertex.uv[0] * page.width);
    CHECK_THAT(decode_rgb9e5(page.levels.at(0).at(texel)).b * page.scale,
               WithinRel(3 * std::numbers::pi_v<float>, 0.002f));  // Under a sky of 3.
    CHECK((page.levels.size() == 2 && page.slopes.size() == 2 && level->lightmaps->instances.size() == 1));

    std::vector<std::byte> bytes(file_size(frozen_lightmaps));
    std::ifstream(frozen_lightmaps, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    constexpr std::size_t header = 32;  // It has the version.
    const auto written = write_probe_file(*level);
    CHECK(std::ranges::equal(std::span(written).subspan(header), std::span(bytes).subspan(header)));
}

TEST_CASE("who wants probes alone reads no byte of the lightmaps") {
    auto file = ChunkFile::open(frozen_lightmaps);
    REQUIRE(file);
    const auto places = file->places();
    std::uint64_t bytes_read = 0;
    file->read = [&, read = file->read](std::uint64_t offset, std::span<std::byte> bytes) {
        return bytes_read += bytes.size(), read(offset, bytes);
    };
    LevelReader reader({});
    for (const ChunkPlace& place : *places) CHECK_FALSE(reader.add(*file, place));
    CHECK(places->size() == 3);
    CHECK(bytes_read == places->front().size);
    CHECK(reader.finish()->lightmaps == nullptr);
}

TEST_CASE("lightmaps that point outside themselves are refused") {
    BakedLevel level = *read_probe_file(frozen_lightmaps, {.lightmaps = true});
    const auto broken = std::make_shared<BakedLightmaps>(*level.lightmaps);
    const std::array<std::function<void()>, 6> faults{
        [&] { broken->instances[0].page = 1; },           [&] { broken->instances[0].mesh = 1; },
        [&] { broken->meshes[0].triangles[0][2] = 999; }, [&] { broken->meshes[0].vertices[0].uv[0] = NAN; },
        [&] { broken->pages[0].levels[1].pop_back(); },   [&] { broken->pages[0].scale = 0; }};
    faults.at(GENERATE(range(0, 6)))();
    level.lightmaps = broken;
    const auto read = read_probe_file(write_probe_file(level), {.lightmaps = true});
    CHECK((!read && read.error().code == LoadError::Code::corrupt));
}
