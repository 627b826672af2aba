#include <nlohmann/json.hpp>
#include <random>
#include <sstream>

#include "bake/programs/small_level.hpp"
#include "support/catch.hpp"

using namespace libprobe::test;
namespace fs = std::filesystem;

namespace {

nlohmann::json report_of(const Outcome& outcome) {
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return nlohmann::json::parse(outcome.out);
}

// Past the leak guard's share of a checkpoint of the small level, and into the traced probes.
constexpr std::uintmax_t some_probes_saved = 22'000;

}  // namespace

TEST_CASE("the report counts what was baked, and flags override the settings") {
    const SmallLevel level(64);
    const auto report = report_of(level.bake({"--json", "--spacing", "1", "--samples", "10"}));
    CHECK(report["triangles"] == 1);
    CHECK(report["probes"] == 27);
    CHECK(report["bytes"] == fs::file_size(level.output));
    CHECK_FALSE(fs::exists(level.checkpoint));

    const auto capped =
        report_of(level.bake({"--json", "--spacing", "1", "--error", "0.0001", "--max-samples", "300"}));
    const int traced = capped["capped_probes"];  // With the leak guard's extra probes.
    CHECK(traced >= 27);
    CHECK(capped["paths"] == 300 * traced);
    CHECK(report["paths"] == 10 * traced);
    CHECK(capped["error"]["rms"] > 0.0001);
    CHECK_THAT(level.bake().out, ContainsSubstring("quantization"));
}

TEST_CASE("a preview says so in its report and its file, and reflections can be left out") {
    const SmallLevel level(64);
    const auto contents = [&] { return report_of(run_program("probe-query", {level.output, "--json"})); };
    const auto preview = report_of(level.bake({"--json", "--preview"}));
    CHECK(preview["preview"] == true);
    CHECK(preview["transport"] == "shared");
    CHECK(contents()["preview"] == true);
    CHECK(contents()["reflection_probes"].size() == 2);

    CHECK(report_of(level.bake({"--json", "--no-reflections"}))["transport"] == "paths");
    CHECK(contents()["preview"] == false);
    CHECK(contents()["reflection_probes"].empty());
    CHECK(level.bake({"--preview", "--samples", "4"}).status == 2);
}

TEST_CASE("a preview has a name and a checkpoint of its own") {
    const SmallLevel level(64);
    level.write("floor.probes", "the final bake");
    const fs::path start = fs::current_path();
    fs::current_path(level.path());
    CHECK(run_program("probe-bake", {level.scene, "-c", level.settings, "--preview"}).status == 0);
    fs::current_path(start);
    CHECK((fs::exists(level / "floor.preview.probes") && read_file(level / "floor.probes") == "the final bake"));
    level.write("out.probes.checkpoint", "the work of a stopped bake");
    CHECK(level.bake({"--preview"}).status == 0);
    CHECK(read_file(level.checkpoint) == "the work of a stopped bake");
}

TEST_CASE("with --json-progress every line of the log is JSON, whatever a name holds") {
    const SmallLevel level(64);
    const auto lines_of = [&](const std::string& settings) {
        level.write("level.json", settings);
        std::vector<nlohmann::json> lines;
        std::istringstream log(level.bake({"--json-progress", "--no-reflections", "--spacing", "500"}).err);
        for (std::string line; std::getline(log, line);) lines.push_back(nlohmann::json::parse(line));
        return lines;
    };
    const auto lines = lines_of(R"({"samples": 1, "unit_scale": 1, "exclude_nodes": ["a\n{\"share\": 7}"]})");
    CHECK(std::ranges::any_of(lines,
                              [](const auto& line) { return line.value("log", "").ends_with("[unmatched-pattern]"); }));
    CHECK((lines.back()["share"] == 1 && lines.back()["seconds_left"] == 0));
    CHECK_THAT(lines_of(R"({"samples": 0})").at(0)["error"].get<std::string>(), ContainsSubstring("samples"));
}

TEST_CASE("--verify finds a finer grid better") {
    const SmallLevel level(2048);
    const auto p95_at = [&](const char* spacing) {
        return report_of(
                   level.bake({"--json", "--verify", "--verify-points", "60", "--spacing", spacing}))["verify"]["p95"]
            .get<double>();
    };
    CHECK(p95_at("0.4") < p95_at("2"));
}

TEST_CASE("a dry run writes nothing, and bad usage has its own status") {
    const SmallLevel level;
    CHECK(report_of(level.bake({"--dry-run", "--json"}))["probes"] == 180);
    CHECK(level.bake({"--samples", "0"}).status == 2);
    CHECK(level.bake({"--samples", "4", "--error", "0.1"}).status == 2);
    CHECK(level.bake({"--spacing", "-1"}).status == 1);
    CHECK(run_program("probe-bake", {}).status == 2);
    CHECK(std::distance(fs::directory_iterator(level.path()), {}) == 1);
}

TEST_CASE("an output that cannot be written is refused before tracing") {
    SmallLevel level(1 << 30);  // Tracing would never end.
    level.output = level / GENERATE("missing/out.probes", ".", "level.json");
    const Outcome outcome = level.bake();
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, ContainsSubstring(level.output));
}

TEST_CASE("a stopped bake keeps the last good file, and resumes to the same bytes") {
    const SmallLevel level;
    const std::string reference = level.reference();
    for (const Signal signal : {Signal::interrupt, Signal::terminate}) {
        if (!Process::can_send(signal)) continue;
        fs::remove(level.output);
        Process bake(level.command({"--checkpoint-seconds", "0", "--threads", "1"}));
        level.wait_for_checkpoint(some_probes_saved);
        level.write("out.probes", "the last good bake");
        bake.signal(signal);
        CHECK(bake.wait().status == status_after(signal));
        CHECK(read_file(level.output) == "the last good bake");

        const Outcome resumed = level.bake({"--json"});
        CHECK(report_of(resumed)["resumed_probes"] > 0);
        CHECK_THAT(resumed.err, ContainsSubstring("resuming"));
        CHECK((read_file(level.output) == reference));
    }
}

TEST_CASE("a bake killed at random moments ends with the same bytes") {
    const SmallLevel level;
    const std::string reference = level.reference();
    std::mt19937 random(3);
    std::uintmax_t saved = 0;
    int kills = 0;
    while (!fs::exists(level.output) && kills < 100) {
        Process bake(level.command({"--checkpoint-seconds", "0"}));
        level.wait_for_checkpoint(saved += random() % 8000);
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 20000));
        bake.signal(Signal::kill);
        kills += bake.wait().status == status_after(Signal::kill) ? 1 : 0;
    }
    CHECK(kills >= 3);
    CHECK((read_file(level.output) == reference));
}

TEST_CASE("a full disk is reported, keeps the last good file, and loses no more than it must", "[posix]") {
    const SmallLevel level(64);
    const std::string reference = level.reference();
    level.write("out.probes", "the last good bake");
    REQUIRE(reference.size() > some_probes_saved);
    // A limit on the size of files fails writes part of the way through, as a full disk does, and needs no root.
    std::vector<std::string> command = level.command({"--checkpoint-seconds", "0"});
    command.insert(command.begin(), {"prlimit", "--fsize=" + std::to_string(some_probes_saved)});
    const Outcome full = Process(command).wait();
    CHECK(full.status == 1);
    CHECK_THAT(full.err, ContainsSubstring("warning: cannot write " + libprobe::path_text(level.checkpoint)));
    CHECK_THAT(full.err, ContainsSubstring("error: cannot write " + libprobe::path_text(level.output)));
    CHECK(read_file(level.output) == "the last good bake");
    CHECK(std::distance(fs::directory_iterator(level.path()), {}) == 3);

    CHECK(report_of(level.bake({"--json"}))["resumed_probes"] > 0);
    CHECK((read_file(level.output) == reference));
}

TEST_CASE("a second bake to the same output is refused, and the first is unharmed") {
    const SmallLevel level;
    const std::string reference = level.reference();
    Process first(level.command({"--checkpoint-seconds", "0"}));
    level.wait_for_checkpoint(1);
    first.signal(Signal::pause);
    const Outcome second = level.bake({"--seed", "5"});
    first.signal(Signal::resume);
    CHECK(second.status == 1);
    CHECK_THAT(second.err, ContainsSubstring("another bake"));
    CHECK(first.wait().status == 0);
    CHECK((read_file(level.output) == reference));
}
