// probe-bake with nobody watching: strictness, skipping, and a machine that is short of something.

#include <nlohmann/json.hpp>

#include "bake/programs/small_level.hpp"
#include "support/catch.hpp"

using namespace libprobe::test;

namespace {

struct UnwatchedLevel : SmallLevel {
    UnwatchedLevel() { set(R"("sky": {"color": [1, 1, 1]})"); }

    void set(const std::string& keys) const {
        write("level.json", R"({"volumes": [{"name": "air", "min": [0, 1, 0], "max": [1, 2, 1]}], "samples": 4,
            "reflection_probes": [], )" +
                                keys + "}");
    }

    [[nodiscard]] nlohmann::json report(std::vector<std::string> flags, int status = 0) const {
        flags.emplace_back("--json");
        const Outcome outcome = bake(flags);
        INFO(outcome.err);
        REQUIRE(outcome.status == status);
        return nlohmann::json::parse(outcome.out);
    }

    /// `script` has the bake's command as "$@".
    [[nodiscard]] Outcome in_shell(const std::string& script, const std::vector<std::string>& flags = {}) const {
        std::vector<std::string> words = command(flags);
        words.insert(words.begin(), {"sh", "-c", script, "sh"});
        return Process(words).wait();
    }
};

constexpr const char* lamp_out_of_range = R"("lights": [{"position": [0, 5, 0], "range": 1}])";

}  // namespace

TEST_CASE_METHOD(UnwatchedLevel, "--strict fails on a warning that is not silenced, and keeps the last output") {
    write("out.probes", "the last good bake");
    set(R"("sky": {"color": [1, 1, 1]}, "exclude_nodes": ["a \"b\""])");
    const auto early = report({"--strict"}, 1);
    CHECK(early["paths"] == 0);
    CHECK(early["output"].is_null());
    CHECK(early["diagnostics"][0]["code"] == "unmatched-pattern");
    CHECK(early["diagnostics"][0]["subject"] == "a \"b\"");
    CHECK(early["diagnostics"][0]["message"] == early["warnings"][0]);
    CHECK_THAT(bake({"--dry-run", "--strict"}).err, ContainsSubstring("[unmatched-pattern]\nerror: --strict"));

    set(lamp_out_of_range);
    CHECK(report({"--strict"}, 1)["diagnostics"][0]["code"] == "black-bake");
    CHECK(read_file(output) == "the last good bake");
    const auto silenced = report({"--strict", "--silence", "black-bake:air"});
    CHECK(silenced["warnings"].empty());
    CHECK(silenced["diagnostics"][0]["silenced"] == true);
    CHECK(silenced["resumed_probes"] > 0);
}

TEST_CASE_METHOD(UnwatchedLevel, "--if-changed skips only a whole bake of the same inputs, and repeats its warnings") {
    const auto is_skipped = [&](std::vector<std::string> flags = {}) {
        flags.emplace_back("--if-changed");
        return report(flags)["up_to_date"].get<bool>();
    };
    CHECK_FALSE(is_skipped());
    const auto written = std::filesystem::last_write_time(output);
    set(R"("sky": {"color": [1, 1, 1.0]} /* the same */)");
    CHECK(is_skipped({"--threads", "1"}));
    CHECK((std::filesystem::last_write_time(output) == written));

    std::string damaged = read_file(output);
    damaged[100] ^= 1;
    write("out.probes", damaged);
    CHECK_FALSE(is_skipped());
    CHECK_FALSE(is_skipped({"--seed", "1"}));

    set(lamp_out_of_range);
    const auto warnings = report({})["warnings"];
    const auto again = report({"--if-changed", "--strict"}, 1);
    CHECK(again["up_to_date"] == true);
    CHECK(again["warnings"] == warnings);
}

TEST_CASE_METHOD(UnwatchedLevel, "neither the output nor the checkpoint replaces an input") {
    const std::string sky = "#?RADIANCE\n\n-Y 1 +X 1\n\x80\x80\x80\x81";
    auto level = nlohmann::json::parse(read_file(scene));
    level["images"] = {{{"uri", "un%20read.png"}}};
    level["buffers"].push_back({{"uri", "level.bin"}, {"byteLength", 1}});
    scene = write("level.gltf", level.dump());
    for (const char* name : {"sky.hdr", "night.checkpoint", "un read.png", "level.bin"}) write(name, sky);
    set(R"("sky": {"image": "sky.hdr"}, "light_groups": [{"name": "night", "sky": {"image": "night.checkpoint"}}])");
    link_to(*this / "sky.hdr", *this / "link");
    for (const char* name : {"sky.hdr", "link", "night", "un read.png", "./level.bin"}) {
        output = *this / name;
        CHECK_THAT(bake().err, ContainsSubstring(output) && ContainsSubstring("is an input"));
    }
    for (const char* name : {"sky.hdr", "night.checkpoint", "un read.png", "level.bin"})
        CHECK(read_file(*this / name) == sky);
}

TEST_CASE_METHOD(UnwatchedLevel, "a log that cannot be written is no failure, and a report that cannot is", "[posix]") {
    set(R"("seed": 1)");  // The daylight gives a warning.
    const std::string expected = reference();
    for (const std::string end : {">/dev/full", ">&-"}) {
        CHECK(in_shell(R"("$@" 2)" + end).status == 0);
        CHECK((read_file(output) == expected));
        CHECK(in_shell(R"("$@" )" + end).status == 1);
    }
    CHECK(in_shell(R"("$@" 2>/dev/full)", {"--spacing", "-1"}).status == 1);
}

TEST_CASE_METHOD(UnwatchedLevel, "a checkpoint gives way to the output on a full disk", "[posix]") {
    // A small disk of its own, where the system lets a user mount one.
    if (in_shell("unshare -rm true").status != 0) {
        WARN("skipped: there are no user namespaces");
        return;
    }
    const std::string disk = *this / "disk";
    std::filesystem::create_directory(disk);
    output = disk + "/out.probes";
    const Outcome outcome =
        in_shell("unshare -rm sh -c 'mount -t tmpfs -o size=48k disk \"$0\" && exec \"$@\"' '" + disk + "' \"$@\"",
                 {"--spacing", "0.1", "--checkpoint-seconds", "0"});
    CHECK_THAT(outcome.err, ContainsSubstring("[checkpoint-unwritten]"));
    CHECK(outcome.status == 0);
}

TEST_CASE_METHOD(UnwatchedLevel, "a bake that cannot fit in memory is refused before it starts", "[posix]") {
    const Outcome outcome = in_shell(R"(ulimit -v 1000000; "$@")", {"--spacing", "0.004"});
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, ContainsSubstring("MiB of memory") && ContainsSubstring("15813251 probes"));
    const Outcome dry = in_shell(R"(ulimit -v 1000000; "$@")", {"--spacing", "0.004", "--dry-run"});
    CHECK(dry.status == 0);
    CHECK_THAT(dry.err, ContainsSubstring("[too-large]"));
}
