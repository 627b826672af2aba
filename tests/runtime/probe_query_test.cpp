#include <nlohmann/json.hpp>
#include <numbers>

#include "support/catch.hpp"
#include "support/programs.hpp"

using namespace libprobe::test;

namespace {

/// Rooms whose walls emit red 1, green 2 and blue 4, from low x to high.
std::string rooms_file() {
    return source_path("tests/core/data/version1.probes").string();
}

nlohmann::json query(std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {rooms_file(), "--json"});
    const Outcome outcome = run_program("probe-query", arguments);
    CAPTURE(outcome.err);
    REQUIRE(outcome.status == 0);
    return nlohmann::json::parse(outcome.out);
}

}  // namespace

TEST_CASE("probe-query lists each probe on its lattice point, and says where it was moved") {
    const auto dump = query({"--dump"});
    const auto& volume = dump["volumes"][0];
    CHECK(volume["name"] == "rooms");
    REQUIRE(volume["probes"].size() == 54);
    CHECK(volume["probes"][1]["position"] == nlohmann::json{-1, 0, -1});
    CHECK(volume["probes"][1]["moved_to"][1] > 0);
    CHECK(volume["probes"][28]["valid"] == false);
    CHECK(volume["extras"].size() == volume["extra_probes"]);
    CHECK(query({})["reflection_probes"].size() == 1);
    CHECK_THAT(run_program("probe-query", {rooms_file()}).out, ContainsSubstring("6 x 3 x 3 = 54 probes"));
}

TEST_CASE("probe-query answers for a point, for a file of them, and for reflections") {
    const TemporaryFolder folder;
    CHECK_THAT(query({"--at", "-0.5,1,0", "--normal", "0,-2,0"})["irradiance"][0].get<double>(),
               WithinRel(std::numbers::pi, 0.02));

    const auto points = folder.write("walk.csv", "x,y,z,nx,ny,nz\n0.6,1,0,0,1,0\nnan,inf,0,0,1,0\n").string();
    const auto guarded = query({"--points", points}), plain = query({"--points", points, "--no-leak-guard"});
    CHECK_THAT(guarded[0]["irradiance"][1].get<double>(), WithinRel(2 * std::numbers::pi, 0.02));
    CHECK(guarded[1]["irradiance"][0] > 3);
    CHECK(plain[0]["irradiance"][1] < std::numbers::pi);

    const auto rays = folder.write("rays.txt", "-1 1 0 0 0 1 0.5\n").string();
    CHECK_THAT(query({"--points", rays, "--reflect"})[0]["radiance"][0].get<double>(), WithinRel(1, 0.02));
}

TEST_CASE("probe-query exits with 1 for bad input and 2 for bad usage") {
    const TemporaryFolder folder;
    const Outcome cut = run_program("probe-query", {folder.write("cut.probes", read_file(rooms_file()).substr(0, 99))});
    CHECK(cut.status == 1);
    CHECK_THAT(cut.err, ContainsSubstring("cut.probes") && ContainsSubstring("truncated"));
    CHECK(run_program("probe-query", {rooms_file(), "--points", folder / "gone.txt"}).status == 1);
    CHECK(run_program("probe-query", {rooms_file(), "--at", "1,2"}).status == 2);
    CHECK(run_program("probe-query", {rooms_file(), "--reflect"}).status == 2);
    CHECK(run_program("probe-query", {rooms_file(), "--at", "1,2,3", "--normal", "0,0,0"}).status == 2);
}

TEST_CASE("probe-query mixes groups by name and by the hour, and names what it cannot read") {
    const std::string file = source_path("tests/core/data/version1-groups.probes").string();
    const auto run = [&](std::vector<std::string> flags) {
        flags.insert(flags.end(), {file, "--at", "0,1,0", "--json"});
        return run_program("probe-query", flags);
    };
    const auto lux = [&](const std::vector<std::string>& flags) {
        return nlohmann::json::parse(run(flags).out)["irradiance"].get<std::array<double, 3>>();
    };
    // Only a sky of (1, 2, 3) is left, over a white floor.
    const auto dusk = lux({"--hour", "0", "--groups", "l*=0, moon = 2:0:1"});
    CHECK((std::abs(dusk[0] / (2 * std::numbers::pi) - 1) < 0.05 && dusk[1] == 0));
    CHECK(lux({"--groups", "*=0"}) == std::array<double, 3>{});
    CHECK_THAT(run({"--groups", "Moon=1"}).err,
               ContainsSubstring("no light group \"Moon\". It has: moon, lamp, sun_0"));
    for (const char* wrong : {"moon", "moon=0,5", "moon=-1", "moon=1:2", "moon=nan", "moon=1,"})
        CHECK_THAT(run({"--groups", wrong}).err, ContainsSubstring("must be NAME=WEIGHT"));
    CHECK_THAT(run_program("probe-query", {rooms_file(), "--hour", "9"}).err, ContainsSubstring("has no time of day"));
}
